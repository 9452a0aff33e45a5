package dev.memgate.admin.incident;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.access.Investigator;
import dev.memgate.access.PrivateLooks;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.audit.StatedReason;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.DocumentReadings;
import dev.memgate.incident.SentenceTraces;
import dev.memgate.input.JsonFields;
import dev.memgate.team.NameRules;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Looking into a private pool, and seeing who did. A team's owner is a teammate, so only admins may look. */
@RestController
@RequiredArgsConstructor
class PrivateLookRoutes {

    private final PrivateLooks looks;
    private final SentenceTraces traces;
    private final DocumentDossiers dossiers;
    private final DocumentReadings readings;

    @PostMapping(name = "private.look", path = "/api/teams/{team}/private-looks")
    @Allowed(ADMIN)
    Mono<Void> look(ApiCall call) {
        Investigator by = Investigators.of(call);
        return call.body()
                .flatMap(body -> Investigators.givesFirst(body, "documentId", "memberId")
                        ? read(by, body.only("documentId", "reason"))
                        : search(by, body.only("memberId", "text", "reason")))
                .flatMap(call::reply);
    }

    @GetMapping(name = "private.list", path = "/api/teams/{team}/private-looks")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> ofTeam(ApiCall call) {
        return PageRequest.reply(
                call, "looks", range -> looks.ofTeam(call.team().id(), range));
    }

    @GetMapping(name = "private.list", path = "/api/me/private-looks")
    @Allowed(SIGNED_IN)
    Mono<Void> own(ApiCall call) {
        return PageRequest.reply(
                call,
                "looks",
                range -> Mono.justOrEmpty(call.requester().person())
                        .flatMapMany(person -> looks.ofMember(person.id(), range)));
    }

    private Mono<Object> read(Investigator by, JsonFields body) {
        StatedReason reason = StatedReason.read(body);
        return dossiers.find(body.text("documentId", 100))
                .filter(dossier -> dossier.teamId().equals(by.team().id()))
                .switchIfEmpty(Mono.error(ApiCall.notFound("document")))
                .flatMap(dossier -> readings.ofPrivate(by, dossier.history(), reason)
                        .map(reading -> IncidentReplies.Reading.of(reading, dossier)));
    }

    private Mono<Object> search(Investigator by, JsonFields body) {
        return traces.inPrivate(
                        by,
                        NameRules.id(body, "memberId"),
                        body.text("text", TraceRoutes.MAX_SENTENCE_LENGTH),
                        StatedReason.read(body))
                .map(IncidentReplies.Trace::of);
    }
}
