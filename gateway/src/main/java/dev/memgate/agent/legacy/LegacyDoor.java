package dev.memgate.agent.legacy;

import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.PATCH;
import static org.springframework.http.HttpMethod.POST;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentRoute;
import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** The routes of Supermemory's older API, under {@code /v3} and {@code /v4}. */
@Component
@RequiredArgsConstructor
class LegacyDoor implements AgentDoor {

    private final LegacyDocumentWrites writes;
    private final LegacyDocumentReads reads;
    private final LegacySearchRoutes searches;
    private final LegacyMemoryRoutes memories;
    private final LegacyAccountRoutes account;

    @Override
    public Set<String> roots() {
        return Set.of("v3", "v4", "session");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.read(POST, "/v4/profile", "memory.profile", searches::profile),
                AgentRoute.read(POST, "/v4/search", "memory.search", searches::memories),
                AgentRoute.read(POST, "/v3/search", "memory.search", searches::documents),
                AgentRoute.change(POST, "/v3/documents", "document.add", writes::add),
                AgentRoute.change(POST, "/v3/documents/batch", "document.add", writes::batch),
                AgentRoute.change(POST, "/v3/documents/file", "document.upload", writes::file),
                AgentRoute.change(POST, "/v4/conversations", "document.add", writes::conversation),
                AgentRoute.change(PATCH, "/v3/documents/{id}", "document.update", writes::patch),
                AgentRoute.change(DELETE, "/v3/documents/bulk", "document.delete", writes::deleteMany),
                AgentRoute.change(DELETE, "/v3/documents/{id}", "document.delete", writes::delete),
                AgentRoute.read(POST, "/v3/documents/list", "document.list", reads::list),
                AgentRoute.read(GET, "/v3/documents/processing", "document.list", reads::processing),
                AgentRoute.read(GET, "/v3/documents/{id}", "document.get", reads::get),
                AgentRoute.read(GET, "/v3/documents/{id}/chunks", "document.get", reads::chunks),
                AgentRoute.change(POST, "/v4/memories", "memory.add", memories::create),
                AgentRoute.change(PATCH, "/v4/memories", "memory.update", memories::update),
                AgentRoute.change(DELETE, "/v4/memories", "memory.forget", memories::forget),
                AgentRoute.change(POST, "/v4/memories/forget-matching", "memory.forget", memories::forgetMatching),
                AgentRoute.read(POST, "/v4/memories/list", "memory.list", memories::list),
                AgentRoute.read(GET, "/v3/container-tags/list", "tag.list", account::tags),
                AgentRoute.read(GET, "/v3/session", "session.get", account::session),
                AgentRoute.read(GET, "/session", "session.get", account::session),
                AgentRoute.change(PATCH, "/v3/settings", "settings.ignore", account::ignoreSettings),
                AgentRoute.organisationWide("/v3/settings/**", "Reading or resetting settings"),
                AgentRoute.organisationWide("/v3/connections/**", "A connector"),
                AgentRoute.organisationWide("/v3/auth/scoped-key/**", "An upstream key"),
                AgentRoute.organisationWide("/v3/analytics/**", "The upstream's analytics"),
                AgentRoute.organisationWide("/v3/container-tags/**", "Managing containers"));
    }
}
