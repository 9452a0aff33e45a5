package dev.memgate.admin.incident;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.Investigator;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.admin.TimeFields;
import dev.memgate.audit.StatedReason;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.Quarantines;
import dev.memgate.incident.Quarantines.Quarantine;
import dev.memgate.incident.Quarantines.Subject;
import dev.memgate.input.JsonFields;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Imposing and lifting quarantines. */
@RestController
@RequiredArgsConstructor
class QuarantineRoutes {

    private static final String NOUN = "quarantine";

    record WithDocuments(
            @JsonUnwrapped Quarantine quarantine, List<String> documentIds, List<DocumentDossiers.Listed> documents) {}

    private final Quarantines quarantines;
    private final DocumentDossiers dossiers;

    private final Investigators investigators;

    @PostMapping(name = "quarantine.impose", path = "/api/quarantines")
    @Allowed({ADMIN, ANY_OWNER})
    Mono<Void> impose(ApiCall call) {
        return call.body()
                .flatMap(body -> Investigators.givesFirst(body, "documentId", "tokenId")
                        ? ofDocument(call, body.only("documentId", "reason"))
                        : ofToken(call, body.only("tokenId", "team", "since", "until", "reason")))
                .flatMap(call::reply);
    }

    @DeleteMapping(name = "quarantine.lift", path = "/api/quarantines/{id}")
    @Allowed({ADMIN, ANY_OWNER})
    Mono<Void> lift(ApiCall call) {
        return find(call)
                .flatMap(quarantine -> investigators
                        .of(call, quarantine.teamId(), NOUN)
                        .flatMap(by -> call.change(
                                quarantines.lift(by, quarantine.id()).thenReturn(quarantine),
                                lifted -> describe(by, lifted))))
                .then(call.noContent());
    }

    @GetMapping(name = "quarantine.get", path = "/api/quarantines/{id}")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> get(ApiCall call) {
        return find(call)
                .flatMap(quarantine -> quarantines
                        .documents(quarantine.id(), call.is(ADMIN) || call.is(AUDITOR))
                        .zipWhen(dossiers::list, (ids, listed) -> new WithDocuments(quarantine, ids, listed)))
                .flatMap(call::reply);
    }

    @GetMapping(name = "quarantine.list", path = "/api/teams/{team}/quarantines")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(
                call, "quarantines", range -> quarantines.ofTeam(call.team().id(), range));
    }

    private Mono<Quarantine> ofDocument(ApiCall call, JsonFields body) {
        StatedReason reason = StatedReason.read(body);
        return dossiers.find(body.text("documentId", 100))
                .switchIfEmpty(Mono.error(ApiCall.notFound("document")))
                .flatMap(dossier -> investigators
                        .of(call, dossier.teamId(), "document")
                        .flatMap(by -> impose(call, by, new Subject(dossier.id(), null, null, null), reason)));
    }

    private Mono<Quarantine> ofToken(ApiCall call, JsonFields body) {
        StatedReason reason = StatedReason.read(body);
        UUID tokenId = NameRules.id(body, "tokenId");
        var subject = new Subject(null, tokenId, TimeFields.read(body, "since"), TimeFields.read(body, "until"));
        TimeFields.requireOrder(subject.since(), subject.until());
        String named = body.optionalText("team", NameRules.MAX_LABEL_LENGTH);
        return quarantines
                .teamsOf(tokenId)
                .filter(team ->
                        call.manages(team.id()) && (named == null || team.name().equals(NameRules.fold(named))))
                .next()
                .switchIfEmpty(Mono.error(ApiCall.notFound("token")))
                .flatMap(team -> investigators.of(call, team.id(), "token"))
                .flatMap(by -> impose(call, by, subject, reason));
    }

    private Mono<Quarantine> impose(ApiCall call, Investigator by, Subject subject, StatedReason reason) {
        return call.change(
                quarantines.impose(by, subject, reason),
                imposed -> describe(by, imposed).with("reason", reason.text()));
    }

    private Mono<Quarantine> find(ApiCall call) {
        return Investigators.visible(call, quarantines.find(call.id(NOUN)), Quarantine::teamId, NOUN);
    }

    private static AuditedChange describe(Investigator by, Quarantine quarantine) {
        AuditedChange change = AuditedChange.of(
                        quarantine.id(), requireNonNullElse(quarantine.documentId(), quarantine.tokenId()))
                .in(by.team());
        change = quarantine.since() == null ? change : change.with("since", quarantine.since());
        return quarantine.until() == null ? change : change.with("until", quarantine.until());
    }
}
