package dev.memgate.admin.incident;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.DocumentReadings;
import dev.memgate.incident.SentenceTraces;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How documents, and what is found out about them, look in replies. */
final class IncidentReplies {

    private IncidentReplies() {}

    /** Holds no text, metadata, custom id, size or fingerprint, since the document may be private. */
    record Provenance(
            String id,
            String pool,
            boolean shared,
            String kind,
            UUID memberId,
            @Nullable String member,
            Instant createdAt,
            @Nullable Instant deletedAt,
            List<UUID> quarantineIds,
            List<Write> writes) {

        static Provenance of(DocumentDossiers.Dossier dossier) {
            DocumentHistory history = dossier.history();
            DocumentEntry document = history.document();
            return new Provenance(
                    document.id(),
                    dossier.pool(),
                    dossier.shared(),
                    NameRules.of(document.kind()),
                    document.memberId(),
                    dossier.names().get(document.memberId()),
                    document.createdAt(),
                    history.deletedAt(),
                    history.quarantines(),
                    history.parts().stream()
                            .map(part -> Write.of(part, dossier))
                            .toList());
        }
    }

    record Write(
            String partId,
            @JsonUnwrapped PartAuthor author,
            @Nullable String member,
            String state,
            Instant createdAt,
            boolean tokenRevoked) {

        static Write of(PartEntry part, DocumentDossiers.Dossier dossier) {
            return new Write(
                    part.id(),
                    part.author(),
                    dossier.names().get(part.author().memberId()),
                    NameRules.of(part.state()),
                    part.createdAt(),
                    dossier.revokedTokens().contains(part.author().tokenId()));
        }
    }

    record Exposure(String documentId, @JsonUnwrapped DocumentDossiers.Exposure recipients) {}

    record Trace(List<Match> matches, List<SentenceTraces.Unsearched> unsearched) {

        static Trace of(SentenceTraces.Trace trace) {
            return new Trace(trace.matches().stream().map(Match::of).toList(), trace.unsearched());
        }
    }

    record Match(
            String pool,
            double score,
            @Nullable String text,
            @Nullable Write write,
            boolean certain,
            @Nullable Provenance document) {

        static Match of(SentenceTraces.Match match) {
            DocumentDossiers.Dossier dossier = match.document();
            return new Match(
                    match.pool(),
                    match.score(),
                    match.text(),
                    dossier == null || match.write() == null ? null : Write.of(match.write(), dossier),
                    match.certain(),
                    dossier == null ? null : Provenance.of(dossier));
        }
    }

    record Reading(boolean complete, List<PartText> parts) {

        static Reading of(DocumentReadings.Reading reading, DocumentDossiers.Dossier dossier) {
            return new Reading(
                    reading.complete(),
                    reading.pieces().stream()
                            .map(piece ->
                                    new PartText(piece.part().id(), piece.text(), Write.of(piece.part(), dossier)))
                            .toList());
        }
    }

    record PartText(String partId, @Nullable String text, Write write) {}
}
