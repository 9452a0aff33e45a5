package dev.memgate.admin.incident;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.access.Investigator;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.DocumentReadings;
import dev.memgate.incident.SentenceTraces;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** From a sentence or id to a document, and from a document to its authors, recipients and shared text. */
@RestController
@RequiredArgsConstructor
class TraceRoutes {

    /** As much as a store takes for a query. */
    static final int MAX_SENTENCE_LENGTH = 4000;

    private final SentenceTraces traces;
    private final DocumentDossiers dossiers;
    private final DocumentReadings readings;
    private final Investigators investigators;

    @PostMapping(name = "memory.trace", path = "/api/teams/{team}/traces")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> trace(ApiCall call) {
        Investigator by = Investigators.of(call);
        return call.body()
                .flatMap(body -> Investigators.givesFirst(body.only("text", "pool", "id"), "text", "id")
                        ? traces.inShared(by, body.text("text", MAX_SENTENCE_LENGTH), body.optionalText("pool", 1000))
                        : traces.ofId(by, body.only("id").text("id", 500).strip()))
                .flatMap(trace -> call.reply(IncidentReplies.Trace.of(trace)));
    }

    @GetMapping(name = "document.provenance", path = "/api/documents/{id}")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> provenance(ApiCall call) {
        return dossier(call).flatMap(dossier -> call.reply(IncidentReplies.Provenance.of(dossier)));
    }

    @GetMapping(name = "document.exposure", path = "/api/documents/{id}/exposure")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> exposure(ApiCall call) {
        return dossier(call)
                .flatMap(dossier -> dossiers.exposure(dossier)
                        .map(exposure -> new IncidentReplies.Exposure(dossier.id(), exposure)))
                .flatMap(call::reply);
    }

    @GetMapping(name = "document.read", path = "/api/documents/{id}/text")
    @Allowed({ADMIN, ANY_OWNER})
    Mono<Void> text(ApiCall call) {
        return dossier(call)
                .flatMap(dossier -> investigators
                        .of(call, dossier.teamId(), "document")
                        .flatMap(by -> readings.ofShared(by, dossier.history()))
                        .flatMap(reading -> call.reply(IncidentReplies.Reading.of(reading, dossier))));
    }

    private Mono<DocumentDossiers.Dossier> dossier(ApiCall call) {
        return Investigators.visible(
                call, dossiers.find(call.path("id")), DocumentDossiers.Dossier::teamId, "document");
    }
}
