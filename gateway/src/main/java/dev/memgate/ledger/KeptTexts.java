package dev.memgate.ledger;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the kept versions of notes. It checks no rights, so only the guarded reader may use it. */
@Component
@RequiredArgsConstructor
public class KeptTexts {

    /** What a quarantine of its document, or of a token that wrote in it, does not hide. */
    private static final String VISIBLE = """
            NOT EXISTS (SELECT FROM quarantined_document WHERE document_id = d.id) AND NOT EXISTS (
                SELECT FROM quarantined_part
                WHERE document_id = d.id AND number BETWEEN coalesce(v.first_number, p.number) AND p.number)""";

    private final DatabaseClient database;
    private final ChangeFeed feed;
    private final FeedCache<Long, List<KeptText>> bySide =
            new FeedCache<>(this::version, this::loadStanding, 20_000, Duration.ofMinutes(30));

    /** Newest first. */
    public Flux<KeptText> versions(String documentId) {
        return select("note_version", "v.document_id = :key AND " + VISIBLE + " ORDER BY v.number DESC", documentId);
    }

    public Flux<KeptText> superseded(Collection<String> documentIds) {
        return select(
                "current_version",
                "v.document_id = ANY(:key) AND v.successor_id IS NOT NULL AND " + VISIBLE,
                SqlParameters.texts(documentIds));
    }

    /** Oldest first. */
    public Mono<List<KeptText>> standing(PoolSide side) {
        return bySide.get(side.id());
    }

    /** For an investigation, which must see what is in quarantine or under a legal hold too. */
    public Flux<KeptText> all(Collection<String> documentIds) {
        return select("any_version", "v.document_id = ANY(:key)", SqlParameters.texts(documentIds));
    }

    private long version(Long side) {
        return feed.version(ChangeTopic.REMOVALS, side)
                + feed.version(ChangeTopic.SIDE_CONTENTS, side)
                + feed.version(ChangeTopic.QUARANTINES);
    }

    private Mono<List<KeptText>> loadStanding(Long side) {
        return select(
                        "current_version",
                        "v.side_id = :key AND v.standing AND v.successor_id IS NULL AND " + VISIBLE
                                + " ORDER BY d.sequence",
                        side)
                .collectList();
    }

    private Flux<KeptText> select(String versions, String condition, Object key) {
        return database.sql("""
                        SELECT p.*, m.name, d.kind, d.member_id AS began_by, v.text, v.successor_id IS NOT NULL AS superseded,
                            v.number AS version, coalesce(v.byline, i.byline) AS byline, coalesce(v.written_at, i.written_at) AS written_at,
                            EXISTS (SELECT FROM current_version WHERE document_id = d.id AND number = v.number) AS current
                        FROM %s v JOIN part p ON p.document_id = v.document_id AND p.number = greatest(v.number, 1)
                        JOIN document d ON d.id = v.document_id LEFT JOIN imported_document i ON i.document_id = d.id AND v.number = 1
                        JOIN member m ON m.id = p.member_id WHERE %s""".formatted(versions, condition))
                .bind("key", key)
                .map(row -> new KeptText(
                        SqlColumns.integer(row, "version"),
                        SignedPart.read(row),
                        SqlColumns.text(row, "text"),
                        SqlColumns.flag(row, "current"),
                        SqlColumns.flag(row, "superseded")))
                .all();
    }
}
