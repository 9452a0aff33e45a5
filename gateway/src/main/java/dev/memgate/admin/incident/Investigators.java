package dev.memgate.admin.incident;

import dev.memgate.access.Investigator;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.RouteAudience;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Decides who may handle an incident where the path names no team. Another team's things look like missing ones. */
@Component
@RequiredArgsConstructor
public class Investigators {

    private final Teams teams;

    /** For a route whose path names the team, which the gate has checked. */
    static Investigator of(ApiCall call) {
        return of(call, call.team());
    }

    /** For an admin, or an owner of the team. */
    public Mono<Investigator> of(ApiCall call, UUID teamId, String noun) {
        return call.manages(teamId)
                ? teams.find(teamId).map(team -> of(call, team))
                : Mono.error(ApiCall.notFound(noun));
    }

    /** For what shows no text and changes nothing, which auditors may see too. */
    static <T> Mono<T> visible(ApiCall call, Mono<T> thing, Function<T, UUID> teamOf, String noun) {
        return thing.filter(found -> call.is(RouteAudience.AUDITOR) || call.manages(teamOf.apply(found)))
                .switchIfEmpty(Mono.error(ApiCall.notFound(noun)));
    }

    /** Which of two keys the body gives. */
    static boolean givesFirst(JsonFields body, String first, String second) {
        if (body.has(first) == body.has(second)) {
            throw Problem.invalid(first, "or " + second + " must be given, and not both");
        }
        return body.has(first);
    }

    private static Investigator of(ApiCall call, Team team) {
        return new Investigator(
                team, call.requester().actor(team), RequestOrigin.of(call.exchange()), call.is(RouteAudience.ADMIN));
    }
}
