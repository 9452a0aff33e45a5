package dev.memgate.admin.incident;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.Investigator;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.audit.StatedReason;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.Purges;
import dev.memgate.incident.Quarantines;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.StoreNames;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Starting a purge, and its report. */
@RestController
@RequiredArgsConstructor
class PurgeRoutes {

    private static final String WITH_RECIPIENTS = "Copies in the transcripts and files of those on the exposure list,"
            + " and in anything that their agents have saved since.";
    private static final String WITH_GATEWAY = "Text in the gateway's database backups, write-ahead log and unvacuumed"
            + " pages (encrypted, unless the pool is local), and for up to a day in its recall cache, which does not serve it.";
    private static final String WITH_VENDOR =
            "Copies in Supermemory's backups and logs or with its model providers, and"
                    + " facts that it merged into other memories or a profile. Its API shows none of these: ask the vendor.";

    record Report(@JsonUnwrapped Purges.Purge purge, List<Purges.Outcome> documents, List<String> mayRemain) {}

    private final Purges purges;
    private final Quarantines quarantines;
    private final DocumentDossiers dossiers;
    private final Investigators investigators;

    @PostMapping(name = "purge.start", path = "/api/purges")
    @Allowed({ADMIN, ANY_OWNER})
    Mono<Void> start(ApiCall call) {
        return call.body()
                .flatMap(body -> Investigators.givesFirst(
                                body.only("documentIds", "quarantineId", "reason"), "documentIds", "quarantineId")
                        ? ofDocuments(
                                call, body.texts("documentIds", Purges.MAX_DOCUMENTS, 100), StatedReason.read(body))
                        : ofQuarantine(call, NameRules.id(body, "quarantineId"), StatedReason.read(body)))
                .flatMap(purges::find)
                .flatMap(purge -> report(call, purge));
    }

    @GetMapping(name = "purge.get", path = "/api/purges/{id}")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> get(ApiCall call) {
        return Investigators.visible(call, purges.find(call.id("purge")), Purges.Purge::teamId, "purge")
                .flatMap(purge -> report(call, purge));
    }

    @GetMapping(name = "purge.list", path = "/api/teams/{team}/purges")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(
                call, "purges", range -> purges.ofTeam(call.team().id(), range));
    }

    private Mono<UUID> ofDocuments(ApiCall call, List<String> ids, StatedReason reason) {
        if (ids.isEmpty()) {
            throw Problem.invalid("documentIds", "must not be empty");
        }
        return dossiers.find(ids.get(0))
                .switchIfEmpty(Mono.error(ApiCall.notFound("document")))
                .flatMap(first -> investigators.of(call, first.teamId(), "document"))
                .flatMap(by -> start(call, by, ids, reason));
    }

    private Mono<UUID> ofQuarantine(ApiCall call, UUID id, StatedReason reason) {
        return quarantines
                .find(id)
                .switchIfEmpty(Mono.error(ApiCall.notFound("quarantine")))
                .flatMap(quarantine -> investigators.of(call, quarantine.teamId(), "quarantine"))
                .flatMap(by -> quarantines.documents(id, false).flatMap(ids -> {
                    if (ids.isEmpty()) {
                        throw Problem.of(
                                CallError.CONFLICT, "That quarantine is lifted, or covers no stored document.");
                    }
                    if (ids.size() > Purges.MAX_DOCUMENTS) {
                        throw Problem.of(
                                CallError.TOO_LARGE,
                                "One purge takes %d documents. Give that quarantine's documentIds in several."
                                        .formatted(Purges.MAX_DOCUMENTS));
                    }
                    return start(call, by, ids, reason);
                }));
    }

    private Mono<UUID> start(ApiCall call, Investigator by, List<String> given, StatedReason reason) {
        Set<String> ids = given.stream().map(String::strip).collect(Collectors.toCollection(TreeSet::new));
        return call.change(
                purges.start(by, ids, reason),
                id -> AuditedChange.of(
                                Stream.concat(Stream.of(id), ids.stream()).toArray())
                        .in(by.team())
                        .with("reason", reason.text()));
    }

    private Mono<Void> report(ApiCall call, Purges.Purge purge) {
        return purges.outcomes(purge.id()).flatMap(outcomes -> {
            boolean upstream =
                    outcomes.stream().anyMatch(outcome -> !outcome.store().equals(StoreNames.LOCAL));
            return call.reply(new Report(
                    purge,
                    outcomes,
                    upstream
                            ? List.of(WITH_VENDOR, WITH_GATEWAY, WITH_RECIPIENTS)
                            : List.of(WITH_GATEWAY, WITH_RECIPIENTS)));
        });
    }
}
