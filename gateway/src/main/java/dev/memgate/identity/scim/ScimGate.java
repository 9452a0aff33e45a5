package dev.memgate.identity.scim;

import com.unboundid.scim2.common.exceptions.ScimException;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.FailureReports;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.browser.StrangerThrottle;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.concurrent.Callable;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands before every SCIM route: it checks the directory's token, and puts replies and errors in SCIM's shape. */
@Component
@RequiredArgsConstructor
class ScimGate {
    private static final MediaType SCIM_JSON = new MediaType("application", "scim+json");
    private static final String MESSAGES = "urn:ietf:params:scim:api:messages:2.0:";

    private final ScimSettings settings;
    private final StrangerThrottle throttle;
    private final AuditLog audit;

    /** The route starts on a worker, since filters, patches and large groups are too slow for an event loop. */
    Mono<Void> serve(ServerWebExchange exchange, int status, Callable<Mono<? extends JsonNode>> route) {
        return Mono.fromRunnable(() -> admit(exchange))
                .then(Mono.fromCallable(route).subscribeOn(Schedulers.boundedElastic()))
                .<JsonNode>flatMap(reply -> reply)
                .switchIfEmpty(Mono.error(Problem.of(CallError.NOT_FOUND, "There is no such resource.")))
                .flatMap(body -> send(exchange, status, body))
                .onErrorResume(failure -> refuse(exchange, Exceptions.unwrap(failure)));
    }

    static ObjectNode list(List<? extends JsonNode> page, long total, int startIndex) {
        ObjectNode list = message("ListResponse")
                .put("totalResults", total)
                .put("startIndex", startIndex)
                .put("itemsPerPage", page.size());
        list.putArray("Resources").addAll(page);
        return list;
    }

    private void admit(ServerWebExchange exchange) {
        String expected = settings.token();
        if (expected == null) {
            throw Problem.of(CallError.UNKNOWN_ROUTE, "SCIM is off until MEMGATE_SCIM_TOKEN is set.");
        }
        String given = Credentials.bearer(exchange.getRequest().getHeaders().getFirst(HttpHeaders.AUTHORIZATION));
        if (given == null || !Credentials.same(given, expected)) {
            audit.countUnauthenticated(RequestOrigin.of(exchange), IdentityError.SCIM_TOKEN_REQUIRED.code());
            throw Problem.of(IdentityError.SCIM_TOKEN_REQUIRED, "That is not the SCIM token.");
        }
        throttle.admitDirectory();
    }

    private static Mono<Void> refuse(ServerWebExchange exchange, Throwable failure) {
        if (failure instanceof ScimException refusal) {
            var error = refusal.getScimError();
            return error(
                    exchange,
                    error.getStatus(),
                    error.getScimType(),
                    InputText.cut(String.valueOf(error.getDetail()), 300));
        }
        Problem problem = FailureReports.toProblem(failure, RequestIds.of(exchange));
        int status = problem.error().status();
        HttpReplies.setProblemHeaders(exchange.getResponse(), problem);
        String type = status == 409
                ? "uniqueness"
                : status != 400 ? null : problem.field() == null ? "invalidSyntax" : "invalidValue";
        return error(exchange, status, type, problem.message());
    }

    private static Mono<Void> error(ServerWebExchange exchange, int status, @Nullable String type, String detail) {
        ObjectNode body =
                message("Error").put("status", Integer.toString(status)).put("detail", detail);
        return send(exchange, status, type == null ? body : body.put("scimType", type));
    }

    private static ObjectNode message(String schema) {
        ObjectNode message = Json.object();
        message.putArray("schemas").add(MESSAGES + schema);
        return message;
    }

    private static Mono<Void> send(ServerWebExchange exchange, int status, JsonNode body) {
        return HttpReplies.bytes(exchange.getResponse(), status, SCIM_JSON, Json.MAPPER.writeValueAsBytes(body));
    }
}
