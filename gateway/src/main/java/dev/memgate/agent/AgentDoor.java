package dev.memgate.agent;

import dev.memgate.http.HttpReplies;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** One dialect's routes. */
public interface AgentDoor {

    /** The first segments of the paths that are this door's, whether or not a route serves them. */
    Set<String> roots();

    /** Where two match a request, the earlier serves it. */
    List<AgentRoute> routes();

    default JsonNode errorBody(Problem problem, String requestId) {
        return HttpReplies.errorBody(problem, requestId);
    }

    /** What a 401 says in WWW-Authenticate. */
    default String challenge() {
        return HttpReplies.CHALLENGE;
    }
}
