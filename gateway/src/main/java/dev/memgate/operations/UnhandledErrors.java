package dev.memgate.operations;

import dev.memgate.http.FailureReports;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestIds;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import org.springframework.boot.webflux.error.ErrorWebExceptionHandler;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Answers whatever no route answered, in the gateway's error shape. It replaces Spring Boot's error page. */
@Component
@Order(-2)
class UnhandledErrors implements ErrorWebExceptionHandler {

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        if (exchange.getResponse().isCommitted()) {
            // Only an error makes the server drop the connection, which is how the client learns of a cut-off reply.
            return Mono.error(FailureReports.toProblem(failure, RequestIds.of(exchange)));
        }
        if (failure instanceof ErrorResponse refusal && refusal.getStatusCode().is4xxClientError()) {
            exchange.getResponse().getHeaders().putAll(refusal.getHeaders());
            return HttpReplies.problem(exchange, problem(refusal.getStatusCode().value()));
        }
        return HttpReplies.problem(exchange, FailureReports.toProblem(failure, RequestIds.of(exchange)));
    }

    /** In words of our own, since the framework's quote the request. */
    static Problem problem(int status) {
        return switch (status) {
            case 403 -> Problem.of(CallError.FORBIDDEN, "The request was refused.");
            case 404 -> Problem.of(CallError.UNKNOWN_ROUTE, "The gateway has no such route.");
            case 405 -> Problem.of(HttpError.METHOD_NOT_ALLOWED, "This route does not take that method.");
            case 413 -> Problem.of(CallError.TOO_LARGE, "The body is too large.");
            case 414 -> Problem.of(HttpError.URL_TOO_LONG, "The request line is too long.");
            case 431 -> Problem.of(HttpError.HEADERS_TOO_LARGE, "The headers are too large.");
            default -> Problem.of(HttpError.MALFORMED_REQUEST, "The request is not one that this route can read.");
        };
    }
}
