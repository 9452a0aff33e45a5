package dev.memgate.agent;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.http.FailureReports;
import dev.memgate.http.HeldBytes;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.http.Timeouts;
import dev.memgate.identity.Caller;
import dev.memgate.identity.Tokens;
import dev.memgate.limit.CallAccounts;
import dev.memgate.limit.RecallQueue;
import dev.memgate.limit.RecallSettings;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.tracing.CallTraces;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Serves every agent path, ahead of Spring's exchange and filters, which agents have no use for: cookies mean nothing
 * here, only the bearer token does. A body is read only once its sender is known.
 */
@Component
@Order(0) // After TrustedProxies.
@RequiredArgsConstructor
class AgentHandler implements HttpHandlerDecoratorFactory {
    static final int MAX_BODY_BYTES = 10 * 1024 * 1024;
    static final String SHOULD_RETRY = "x-should-retry";

    private final AgentRouter router;
    private final Tokens tokens;
    private final CallPath callPath;
    private final AuditLog audit;
    private final CallAccounts accounts;
    private final RecallSettings settings;
    private final CallTraces traces;

    @Override
    public HttpHandler apply(HttpHandler others) {
        return (http, response) -> {
            AgentRouter.Destination to =
                    router.find(http.getMethod(), http.getPath().value());
            if (to == null) {
                return others.handle(http, response);
            }
            var origin = RequestOrigin.of(http, RequestIds.assign(response));
            var token = tokens.presented(http.getHeaders().getFirst(HttpHeaders.AUTHORIZATION));
            return new Visit(http, response, to.door(), to.route(), to.variables(), origin, token).serve();
        };
    }

    /** One request and its reply. */
    @RequiredArgsConstructor
    private final class Visit {
        private final ServerHttpRequest http;
        private final ServerHttpResponse response;
        private final AgentDoor door;
        private final AgentRoute route;
        private final Map<String, String> variables;
        private final RequestOrigin origin;
        private final Tokens.Presented token;
        private final long start = System.nanoTime();

        /** The nanoseconds spent on checking the token, since one deadline covers the whole call. */
        private final AtomicLong spent = new AtomicLong();

        Mono<Void> serve() {
            Caller known = token.ifKnownGood();
            Mono<Void> serving = known != null
                    ? serve(known)
                    : lookUp().onErrorResume(Problem.class, this::turnAway)
                            .map(this::serve)
                            .onErrorResume(failure -> Mono.just(refuse(failure)))
                            .flatMap(reply -> reply);
            return traces.call(route.action(), origin.requestId(), this::status, serving);
        }

        private int status() {
            return requireNonNullElse(response.getStatusCode(), HttpStatus.OK).value();
        }

        private Mono<Void> serve(Caller caller) {
            // RecallShedding has to pass some requests on, such as those with a chunked body.
            if (route.isRead() && callPath.sheds(caller, route.action())) {
                return send(RecallQueue.busy());
            }
            var incoming = new IncomingCall(caller, origin, route.action(), retryCount(http));
            Mono<byte[]> body = Mono.deferContextual(
                            bill -> RequestBodies.readWithOverhead(http, MAX_BODY_BYTES, HeldBytes.ofRequest(bill)))
                    .flatMap(bytes -> confirm(caller, bytes));
            Mono<Void> answer = route.server()
                    .apply(new UnreadRequest(callPath, incoming, http, variables, body, spent))
                    .flatMap(this::answer)
                    .onErrorResume(failure -> !response.isCommitted(), this::refuse);
            return accounts.billed(caller.memberId(), caller.teamId(), answer);
        }

        /** Fails with the problem, once the audit log has it: under the token's holder, if the token has one. */
        private Mono<Caller> turnAway(Problem problem) {
            AuditActor holder = token.refusedHolder();
            String code = problem.error().code();
            if (holder == null) {
                audit.countUnauthenticated(origin, code);
                return Mono.error(problem);
            }
            return audit.recordRefusedToken(AuditEvent.of(origin, holder, route.action(), code, List.of(), Map.of()))
                    .then(Mono.error(problem));
        }

        private Mono<Caller> lookUp() {
            long asked = System.nanoTime();
            return traces.step("token", Timeouts.after(settings.deadline().minusNanos(spent.get()), token.check()))
                    .doOnTerminate(() -> spent.addAndGet(System.nanoTime() - asked));
        }

        /** A sender can hold a body back for a minute, which must not carry a token past its revocation. */
        private Mono<byte[]> confirm(Caller admitted, byte[] body) {
            if (admitted.equals(token.ifKnownGood())) {
                return Mono.just(body);
            }
            return lookUp().flatMap(now -> now.role() == admitted.role()
                    ? Mono.just(body)
                    : Mono.error(Problem.of(CallError.FORBIDDEN, "Your role changed while the request was arriving.")));
        }

        private Mono<Void> answer(CallResult<AgentReply> answer) {
            if (answer.stale()) {
                response.getHeaders().set("x-memgate-stale", "true");
            }
            if (answer.partial()) {
                response.getHeaders().set("x-memgate-partial", "true");
            }
            RequestLog.write(http, origin.requestId(), answer.value().status(), start);
            return answer.value().sender().apply(response);
        }

        private Mono<Void> refuse(Throwable failure) {
            Problem problem = FailureReports.toProblem(failure, origin.requestId());
            RequestLog.write(http, origin.requestId(), problem.error().status(), start);
            return send(problem);
        }

        /** An SDK that retries sleeps inside the agent's hook. That is worth it only for a write that may soon succeed. */
        private Mono<Void> send(Problem problem) {
            int status = problem.error().status();
            if (route.isRead() || (status < 500 && problem.error() != CallError.RATE_LIMITED)) {
                response.getHeaders().set(SHOULD_RETRY, "false");
            }
            if (status == 401) {
                response.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, door.challenge());
            }
            return HttpReplies.problem(response, problem, door.errorBody(problem, origin.requestId()));
        }
    }

    private static @Nullable Integer retryCount(ServerHttpRequest http) {
        String count = http.getHeaders().getFirst("x-stainless-retry-count");
        try {
            return count == null ? null : Integer.parseUnsignedInt(count.strip());
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
