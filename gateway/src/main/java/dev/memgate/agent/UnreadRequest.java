package dev.memgate.agent;

import dev.memgate.call.Call;
import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.http.RequestBodies;
import dev.memgate.limit.CallBill;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;

/** A request whose caller is known and whose body has yet to be read. */
@RequiredArgsConstructor
final class UnreadRequest {

    private record Received(IncomingCall incoming, Function<Call, Mono<AgentReply>> operation) {}

    private final CallPath callPath;
    private final IncomingCall incoming;
    private final ServerHttpRequest http;
    private final Map<String, String> variables;
    private final Mono<byte[]> body;

    /** What checking the token has taken of a read's deadline. */
    private final AtomicLong spentNanos;

    Mono<CallResult<AgentReply>> read(Function<AgentRequest, Mono<AgentReply>> handler) {
        return operation(handler)
                .flatMap(read -> callPath.read(read.incoming(), Duration.ofNanos(spentNanos.get()), read.operation()));
    }

    Mono<CallResult<AgentReply>> change(Function<AgentRequest, Mono<AgentReply>> handler) {
        return operation(handler).flatMap(read -> callPath.change(read.incoming(), read.operation()));
    }

    /** An envelope that cannot be opened is audited as a refusal. What is inside one is the handler's to audit. */
    Mono<CallResult<AgentReply>> open(Function<Envelope, Mono<AgentReply>> handler) {
        return body.flatMap(bytes -> CallBill.seeThrough(RequestBodies.parsing(
                        bytes.length, () -> handler.apply(new Envelope(incoming, http.getHeaders(), bytes)))))
                .map(reply -> new CallResult<>(reply, false, false))
                .onErrorResume(failure -> callPath.change(incoming, call -> Mono.error(failure)));
    }

    /** A body that cannot be read goes through the call path too, as a refusal, so that it is audited. */
    private Mono<Received> operation(Function<AgentRequest, Mono<AgentReply>> handler) {
        return body.map(bytes -> new Received(
                        incoming.withSubjects(
                                Mono.defer(() -> RequestSubjects.of(http.getHeaders(), variables, bytes))),
                        call -> RequestBodies.parsing(
                                bytes.length, () -> handler.apply(new AgentRequest(call, http, variables, bytes)))))
                .onErrorResume(failure -> Mono.just(new Received(incoming, call -> Mono.error(failure))));
    }
}
