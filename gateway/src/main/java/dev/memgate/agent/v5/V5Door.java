package dev.memgate.agent.v5;

import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.PATCH;
import static org.springframework.http.HttpMethod.POST;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentRoute;
import dev.memgate.http.HttpReplies;
import dev.memgate.memory.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The routes of Supermemory's v5 API, whose namespaces are tags to the gateway. */
@Component
@RequiredArgsConstructor
class V5Door implements AgentDoor {

    private final V5Writes writes;
    private final V5Reads reads;
    private final V5NamespaceRoutes namespaces;

    @Override
    public Set<String> roots() {
        return Set.of("ns", "namespaces", "organization", "connectors", "feedback");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.read(POST, "/ns/{namespace}/search", "memory.search", reads::search),
                AgentRoute.read(POST, "/ns/{namespace}/profile", "memory.profile", reads::profile),
                AgentRoute.change(POST, "/ns/{namespace}/document", "document.add", writes::add),
                AgentRoute.change(POST, "/ns/{namespace}/document/batch", "document.add", writes::batch),
                AgentRoute.change(POST, "/ns/{namespace}/document/file", "document.upload", writes::file),
                AgentRoute.change(PATCH, "/ns/{namespace}/document/{id}", "document.update", writes::patch),
                AgentRoute.change(DELETE, "/ns/{namespace}/document", "document.delete", writes::delete),
                AgentRoute.read(GET, "/ns/{namespace}/document/{id}", "document.get", reads::document),
                AgentRoute.read(POST, "/ns/{namespace}/list/documents", "document.list", reads::documents),
                AgentRoute.read(POST, "/ns/{namespace}/list/chunks", "memory.list", reads::chunks),
                AgentRoute.read(POST, "/ns/{namespace}/list/memories", "memory.list", reads::memories),
                AgentRoute.read(GET, "/ns/{namespace}/memories/{id}", "memory.get", reads::memory),
                AgentRoute.change(DELETE, "/ns/{namespace}/memories", "memory.forget", writes::forget),
                AgentRoute.change(DELETE, "/ns/{namespace}/memories/semantic", "memory.forget", writes::forgetMatching),
                AgentRoute.read(GET, "/ns", "tag.list", namespaces::list),
                AgentRoute.read(GET, "/namespaces", "tag.list", namespaces::list),
                AgentRoute.read(GET, "/ns/{namespace}", "tag.list", namespaces::get),
                AgentRoute.change(PATCH, "/ns/{namespace}", "settings.ignore", namespaces::ignoreSettings),
                AgentRoute.organisationWide("/ns/{namespace}", "Deleting or moving a namespace"),
                AgentRoute.organisationWide("/ns/{namespace}/connectors/**", "A connector"),
                AgentRoute.organisationWide("/connectors/**", "A connector"),
                AgentRoute.organisationWide("/organization/**", "The organisation's settings"),
                AgentRoute.organisationWide("/feedback", "Spending the feedback allowance"));
    }

    /** In v5, a fault in a field is a list of issues. Unlike the upstream's, it does not echo the input. */
    @Override
    public JsonNode errorBody(Problem problem, String requestId) {
        ObjectNode body = HttpReplies.errorBody(problem, requestId);
        String field = problem.field();
        if (field != null && problem.error().status() == 400) {
            ArrayNode path = body.put("success", false)
                    .putArray("error")
                    .addObject()
                    .put("message", problem.message())
                    .putArray("path");
            Arrays.stream(field.split("[.\\[\\]]+")).forEach(step -> {
                if (step.matches("[0-9]{1,9}")) {
                    path.add(Integer.parseInt(step));
                } else {
                    path.add(step);
                }
            });
        }
        return body;
    }
}
