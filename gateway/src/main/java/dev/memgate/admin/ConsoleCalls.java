package dev.memgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.memgate.call.Call;
import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.Caller;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Sends a person's request down the path of an agent's call, with their own role in the team. Their browser session
 * stands in for the token, so an organisation role opens nothing here.
 */
@Component
@RequiredArgsConstructor
public class ConsoleCalls {

    private static final String MACHINE = "browser";

    private final CallPath callPath;
    private final BrowserSessions sessions;

    /** Under the member's recall limits. */
    public <T> Mono<Void> read(
            ApiCall call, Function<Call, Mono<T>> operation, Function<CallResult<T>, Mono<Void>> reply) {
        return answer(call, callPath.read(incoming(call), operation), reply);
    }

    public <T> Mono<Void> change(
            ApiCall call, Function<Call, Mono<T>> operation, Function<CallResult<T>, Mono<Void>> reply) {
        return answer(call, callPath.change(incoming(call), operation), reply);
    }

    /** For the inbox alone, which an admin may work through as an owner does, whether or not they are in the team. */
    public <T> Mono<Void> asOwner(
            ApiCall call,
            boolean changes,
            Function<Call, Mono<T>> operation,
            Function<CallResult<T>, Mono<Void>> reply) {
        if (!call.manages(call.team().id())) {
            throw new IllegalStateException("The route must be for admins and owners only");
        }
        IncomingCall incoming = incoming(call, Role.OWNER);
        return answer(call, changes ? callPath.change(incoming, operation) : callPath.read(incoming, operation), reply);
    }

    /** One of the many calls of a long job, with no recall deadline. The requester is checked again before each. */
    public <T> Mono<CallResult<T>> step(ApiCall call, Function<Call, Mono<T>> operation) {
        return callPath.change(incoming(call), step -> {
            step.markLongJob();
            return call.confirm().then(Mono.defer(() -> operation.apply(step)));
        });
    }

    /** The call path has recorded a refusal of its own, so it does not go back to the gate to be recorded again. */
    private static <T> Mono<Void> answer(
            ApiCall call, Mono<CallResult<T>> answer, Function<CallResult<T>, Mono<Void>> reply) {
        return answer.map(reply)
                .onErrorResume(Problem.class, problem -> Mono.just(HttpReplies.problem(call.exchange(), problem)))
                .flatMap(sending -> sending);
    }

    private IncomingCall incoming(ApiCall call) {
        return incoming(
                call,
                requireNonNull(call.requester().rights().roleIn(call.team().id())));
    }

    private IncomingCall incoming(ApiCall call, Role role) {
        Team team = call.team();
        Member person = call.requester().person();
        UUID session = UUID.nameUUIDFromBytes(
                (team.id() + (person == null ? "" : sessions.browser(call.exchange()))).getBytes(UTF_8));
        var caller = new Caller(
                team.id(),
                team.name(),
                call.requester().accountId(),
                call.requester().actor(team).member(),
                person == null ? null : person.email(),
                role,
                session,
                Caller.CONSOLE,
                person == null ? "automation" : MACHINE);
        return new IncomingCall(caller, RequestOrigin.of(call.exchange()), call.action(), null);
    }
}
