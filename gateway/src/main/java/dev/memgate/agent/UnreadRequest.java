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
import java.util.function.BiFunction;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;

/** A request whose caller is known and whose body has yet to be read. */
@RequiredArgsConstructor
final class UnreadRequest {

    private final CallPath callPath;
    private final IncomingCall incoming;
    private final ServerHttpRequest http;
    private final Map<String, String> variables;
    private final Mono<byte[]> body;

    /** What checking the token has taken of a read's deadline. */
    private final AtomicLong spentNanos;

    Mono<CallResult<AgentReply>> read(Function<AgentRequest, Mono<AgentReply>> handler) {
        return operation(handler)
                .flatMap(operation -> callPath.read(incoming, Duration.ofNanos(spentNanos.get()), operation));
    }

    Mono<CallResult<AgentReply>> change(Function<AgentRequest, Mono<AgentReply>> handler) {
        return operation(handler).flatMap(operation -> callPath.change(incoming, operation));
    }

    /** An envelope that cannot be opened is audited as a refusal. What is inside one is the handler's to audit. */
    Mono<CallResult<AgentReply>> open(BiFunction<IncomingCall, byte[], Mono<AgentReply>> handler) {
        return body.flatMap(bytes ->
                        CallBill.seeThrough(RequestBodies.parsing(bytes.length, () -> handler.apply(incoming, bytes))))
                .map(reply -> new CallResult<>(reply, false, false))
                .onErrorResume(failure -> callPath.change(incoming, call -> Mono.error(failure)));
    }

    /** A body that cannot be read goes through the call path too, as a refusal, so that it is audited. */
    private Mono<Function<Call, Mono<AgentReply>>> operation(Function<AgentRequest, Mono<AgentReply>> handler) {
        return body.<Function<Call, Mono<AgentReply>>>map(bytes -> call -> RequestBodies.parsing(
                        bytes.length, () -> handler.apply(new AgentRequest(call, http, variables, bytes))))
                .onErrorResume(failure -> Mono.just(call -> Mono.error(failure)));
    }
}
