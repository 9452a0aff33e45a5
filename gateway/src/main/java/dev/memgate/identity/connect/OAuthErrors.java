package dev.memgate.identity.connect;

import dev.memgate.http.FailureReports;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestIds;
import dev.memgate.input.Json;
import dev.memgate.memory.Problem;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Errors in OAuth's shape, which the device flow and the code flow share. */
public final class OAuthErrors {
    private OAuthErrors() {}

    /** Answers with a failure that the protocol has no code of its own for. */
    public static Mono<Void> send(ServerWebExchange exchange, Throwable failure) {
        Problem problem = FailureReports.toProblem(failure, RequestIds.of(exchange));
        int status = problem.error().status();
        String code = status == 429 ? "slow_down" : status >= 500 ? "temporarily_unavailable" : "invalid_request";
        return HttpReplies.problem(exchange.getResponse(), problem, error(code, problem.message()));
    }

    static ObjectNode error(String code, String description) {
        return Json.object().put("error", code).put("error_description", description);
    }
}
