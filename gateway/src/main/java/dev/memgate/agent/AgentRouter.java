package dev.memgate.agent;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;

/** Finds the door and the route that serve a request. */
@Component
class AgentRouter {

    private static final List<String> HEALTH = List.of("v3", "health");

    /** The variables are those of the route's path, still percent-encoded. */
    record Destination(AgentDoor door, AgentRoute route, Map<String, String> variables) {}

    private final Map<String, AgentDoor> doors = new HashMap<>();
    private final Map<AgentDoor, List<AgentRoute>> routes = new HashMap<>();

    AgentRouter(List<AgentDoor> all) {
        for (AgentDoor door : all) {
            door.roots().forEach(root -> doors.put(root, door));
            routes.put(door, door.routes());
        }
    }

    /** Null for a path that is not an agent's. */
    @Nullable
    Destination find(HttpMethod method, String rawPath) {
        List<String> path = AgentRoute.split(rawPath);
        AgentDoor door = path.isEmpty() || path.equals(HEALTH) ? null : doors.get(path.get(0));
        if (door == null) {
            return null;
        }
        for (AgentRoute route : requireNonNull(routes.get(door))) {
            Map<String, String> variables = route.match(method, path);
            if (variables != null) {
                return new Destination(door, route, variables);
            }
        }
        return new Destination(door, AgentRoute.UNKNOWN, Map.of());
    }
}
