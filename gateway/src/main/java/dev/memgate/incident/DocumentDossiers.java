package dev.memgate.incident;

import dev.memgate.audit.ExposureSearch;
import dev.memgate.database.SqlParameters;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.pool.Pools;
import dev.memgate.team.Members;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What can be told of a document without its text: where it is, who wrote it, and who received it. */
@Component
@RequiredArgsConstructor
public class DocumentDossiers {

    private final DocumentHistories histories;
    private final Pools pools;
    private final Members members;
    private final ExposureSearch exposures;
    private final DatabaseClient database;

    /** The names are those of its author and of whoever has rewritten it, by member id. */
    public record Dossier(
            DocumentHistory history, String pool, boolean shared, Map<UUID, String> names, Set<UUID> revokedTokens) {

        public String id() {
            return history.id();
        }

        public UUID teamId() {
            return history.document().teamId();
        }
    }

    /**
     * Who received a document.
     *
     * @param certain those whose replies named it
     * @param possible those who, while its store held it, were given text from its side that named no document
     */
    public record Exposure(List<ExposureSearch.Recipient> certain, List<ExposureSearch.Recipient> possible) {}

    /** Enough to tell one document of a list from another. It counts as purged once a purge of it has begun. */
    public record Listed(
            String id,
            String pool,
            boolean shared,
            UUID memberId,
            String member,
            Instant createdAt,
            boolean deleted,
            boolean purged) {}

    /** Oldest first. */
    public Mono<List<Listed>> list(Collection<String> ids) {
        return database.sql("""
        SELECT d.id, p.label AS pool, s.member_id IS NULL AS shared, d.member_id, m.name AS member, d.created_at,
            d.deleted_at IS NOT NULL AS deleted, d.id IN (SELECT document_id FROM purged_document) AS purged
        FROM document d JOIN side s ON s.id = d.side_id JOIN pool p ON p.id = s.pool_id JOIN member m ON m.id = d.member_id
        WHERE d.id = ANY(:ids) ORDER BY d.sequence""")
                .bind("ids", SqlParameters.texts(ids))
                .mapProperties(Listed.class)
                .all()
                .collectList();
    }

    public Mono<Dossier> find(String documentId) {
        return histories.find(InputText.repair(documentId).strip()).flatMap(this::of);
    }

    public Mono<Exposure> exposure(Dossier dossier) {
        DocumentEntry document = dossier.history().document();
        return exposures
                .ofDocument(document.id())
                .zipWhen(
                        certain -> exposures.ofUnattributed(
                                document.sideId(),
                                document.createdAt(),
                                dossier.history().removedAt()),
                        Exposure::new);
    }

    Mono<Dossier> of(DocumentHistory history) {
        Stream<UUID> writers = Stream.concat(
                Stream.of(history.document().memberId()),
                history.parts().stream().map(part -> part.author().memberId()));
        Mono<Set<UUID>> revoked = database.sql(
                        "SELECT id FROM token WHERE revoked_at IS NOT NULL AND id IN (SELECT token_id FROM part WHERE document_id = :id)")
                .bind("id", history.id())
                .mapValue(UUID.class)
                .all()
                .collect(Collectors.toSet());
        return Mono.zip(
                        members.names(writers.distinct().toList()),
                        pools.find(history.document().sideId()),
                        revoked)
                .map(got -> new Dossier(history, got.getT2().pool(), got.getT2().isShared(), got.getT1(), got.getT3()));
    }
}
