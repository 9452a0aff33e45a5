package dev.memgate.agent;

import dev.memgate.call.CallResult;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ErrorCode;
import dev.memgate.memory.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import reactor.core.publisher.Mono;

/**
 * A method and path, and what serves them.
 *
 * @param method null for any
 * @param segments a literal, {@code {name}} for any one segment, or a final {@code **} for all that is left
 * @param action what the audit log and the metrics call it
 * @param isRead whether it counts against the recall limits and has their deadline
 */
public record AgentRoute(
        @Nullable HttpMethod method,
        List<String> segments,
        String action,
        boolean isRead,
        Function<UnreadRequest, Mono<CallResult<AgentReply>>> server) {

    static final AgentRoute UNKNOWN =
            refusal("/**", "route.unknown", CallError.UNKNOWN_ROUTE, "Memgate does not serve this route.");

    public static AgentRoute read(
            HttpMethod method, String path, String action, Function<AgentRequest, Mono<AgentReply>> handler) {
        return new AgentRoute(method, split(path), action, true, unread -> unread.read(handler));
    }

    public static AgentRoute change(
            HttpMethod method, String path, String action, Function<AgentRequest, Mono<AgentReply>> handler) {
        return new AgentRoute(method, split(path), action, false, unread -> unread.change(handler));
    }

    /** For a protocol whose body says what is asked. The handler must take that through the call path itself. */
    public static AgentRoute envelope(
            HttpMethod method, String path, String action, Function<Envelope, Mono<AgentReply>> handler) {
        return new AgentRoute(method, split(path), action, false, unread -> unread.open(handler));
    }

    /** For what would reach beyond the caller's pools, into the upstream account that every team shares. */
    public static AgentRoute organisationWide(String path, String what) {
        return refusal(
                path, "route.refused", CallError.ORGANISATION_WIDE, what + " would reach every team on this gateway.");
    }

    public static AgentRoute refusal(String path, String action, ErrorCode error, String reason) {
        return new AgentRoute(
                null,
                split(path),
                action,
                false,
                unread -> unread.change(request -> Mono.error(Problem.of(error, reason))));
    }

    /** Without empty segments, which a base URL with a trailing slash leaves behind. */
    static List<String> split(String path) {
        List<String> segments = new ArrayList<>(Arrays.asList(path.split("/")));
        segments.removeIf(String::isEmpty);
        return segments;
    }

    /** The values of the path's variables, still percent-encoded, or null when the request is not for this route. */
    @Nullable
    Map<String, String> match(HttpMethod requested, List<String> path) {
        boolean open = segments.get(segments.size() - 1).equals("**");
        int fixed = open ? segments.size() - 1 : segments.size();
        if ((method != null && !method.equals(requested)) || path.size() < fixed || (!open && path.size() > fixed)) {
            return null;
        }
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < fixed; i++) {
            String segment = segments.get(i);
            if (segment.startsWith("{")) {
                variables.put(segment.substring(1, segment.length() - 1), path.get(i));
            } else if (!segment.equals(path.get(i))) {
                return null;
            }
        }
        return variables;
    }
}
