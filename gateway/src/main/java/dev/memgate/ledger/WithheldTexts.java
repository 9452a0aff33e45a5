package dev.memgate.ledger;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.pool.PoolSide;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Tells every read, cached or not, what to leave out. */
@Component
@RequiredArgsConstructor
public class WithheldTexts {

    private static final int MAX_SIDES = 200_000;

    /** A store's search index can lag behind a removal that it has confirmed. */
    private static final Duration INDEX_LAG = Duration.ofMinutes(2);

    private static final String QUERY = """
            SELECT 'PART' AS kind, id, removed_at AS confirmed_at FROM part
            WHERE side_id = :side AND (state = 'DELETING' OR removed_at > :recent)
            UNION ALL
            SELECT 'MEMORY', memory_id, confirmed_at FROM forgotten_memory
            WHERE side_id = :side AND (confirmed_at IS NULL OR confirmed_at > :recent)
            UNION ALL
            SELECT DISTINCT 'PARTLY_FORGOTTEN', part_id, CAST(NULL AS timestamptz) FROM forgotten_memory
            WHERE side_id = :side AND part_id IS NOT NULL
            UNION ALL
            SELECT DISTINCT 'DOCUMENT', document_id, CAST(NULL AS timestamptz) FROM withheld_document WHERE side_id = :side
            UNION ALL
            SELECT DISTINCT 'DOCUMENT', d.id, CAST(NULL AS timestamptz) FROM held_removal r JOIN document d ON d.id = r.document_id
            WHERE r.side_id = :side AND d.deleted_at IS NOT NULL
            UNION ALL
            SELECT old.kind, old.id, NULL FROM replacement_progress r, LATERAL (
                SELECT 'PART' AS kind, id FROM part
                WHERE r.memory_id IS NULL AND document_id = r.document_id AND number < r.first_part
                UNION ALL VALUES ('MEMORY', r.memory_id), ('PARTLY_FORGOTTEN', r.memory_part_id)) old
            WHERE r.side_id = :side AND r.progress IN ('DELIVERED', 'STORED') AND old.id IS NOT NULL
            UNION ALL
            SELECT 'PART', p.id, NULL FROM current_version v JOIN part p ON p.document_id = v.document_id AND p.number <= v.number
            WHERE v.side_id = :side AND v.successor_id IS NOT NULL AND NOT v.retired AND p.state <> 'DELETED'
            UNION ALL
            SELECT 'UNSETTLED', '', NULL WHERE EXISTS (SELECT FROM replacement WHERE side_id = :side)
                OR EXISTS (SELECT FROM quarantine WHERE (team_id = :team OR by_admin) AND lifted_at IS NULL AND token_id IS NOT NULL
                    AND (until IS NULL OR until > :recent))
            UNION ALL
            SELECT 'LAST_REMOVAL', '', greatest(
                (SELECT max(removed_at) FROM part WHERE side_id = :side),
                (SELECT max(confirmed_at) FROM forgotten_memory WHERE side_id = :side),
                (SELECT max(verified_at) FROM purged_document WHERE side_id = :side))""";

    enum Kind {
        PART,
        MEMORY,
        PARTLY_FORGOTTEN,
        DOCUMENT,
        UNSETTLED,
        LAST_REMOVAL
    }

    record Row(Kind kind, String id, @Nullable Instant confirmedAt) {}

    /** An answer is settled unless a write, a delivery or the passing of time can change it, which no trigger reports. */
    private record Answer(WithheldText withheld, boolean settled) {}

    private final DatabaseClient database;
    private final ChangeFeed feed;
    private final Clock clock;
    private final FeedCache<PoolSide, Answer> settled =
            new FeedCache<>(this::version, this::load, MAX_SIDES, Duration.ofMinutes(30));
    private final FeedCache<PoolSide, Answer> unsettled =
            new FeedCache<>(this::versionWithWrites, this::load, MAX_SIDES, Duration.ofSeconds(2));

    /** As of this call, not of the subscription. */
    public Mono<WithheldText> of(PoolSide side) {
        return KnownAnswers.decide(known -> {
            Answer answer = known.get(settled, side);
            return (answer.settled() ? answer : known.get(unsettled, side)).withheld();
        });
    }

    /** An admin's quarantine of a token reaches beyond the team that it is filed under. */
    private long version(PoolSide side) {
        return feed.version(ChangeTopic.REMOVALS, side.id()) + feed.version(ChangeTopic.QUARANTINES);
    }

    private long versionWithWrites(PoolSide side) {
        return version(side) + feed.version(ChangeTopic.SIDE_CONTENTS, side.id());
    }

    private Mono<Answer> load(PoolSide side) {
        Instant recent = clock.instant().minus(INDEX_LAG);
        return database.sql(QUERY)
                .bind("side", side.id())
                .bind("team", side.teamId())
                .bind("recent", recent)
                .mapProperties(Row.class)
                .all()
                .collectList()
                .map(rows -> answer(rows, recent));
    }

    private static Answer answer(List<Row> rows, Instant recent) {
        Set<String> documents = ids(rows, Kind.DOCUMENT);
        boolean deleting = rows.stream().anyMatch(row -> row.kind() == Kind.PART && row.confirmedAt() == null);
        Instant removedAt = rows.stream()
                .flatMap(row -> Stream.ofNullable(row.confirmedAt()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        // An answer from while the index lagged may hold what was removed, which is no longer withheld from here on.
        boolean indexed = removedAt.isBefore(recent);
        var withheld = new WithheldText(
                documents,
                ids(rows, Kind.PART),
                ids(rows, Kind.MEMORY),
                ids(rows, Kind.PARTLY_FORGOTTEN),
                deleting || !documents.isEmpty(),
                indexed ? removedAt.plus(INDEX_LAG) : removedAt);
        return new Answer(withheld, indexed && ids(rows, Kind.UNSETTLED).isEmpty());
    }

    private static Set<String> ids(List<Row> rows, Kind kind) {
        return rows.stream().filter(row -> row.kind() == kind).map(Row::id).collect(Collectors.toUnmodifiableSet());
    }

    /** Only what a legal hold alone keeps in the side's store. It is not cached. */
    public Mono<WithheldText> preserved(PoolSide side) {
        return database.sql("SELECT target FROM held_removal WHERE side_id = :side")
                .bind("side", side.id())
                .mapValue(String.class)
                .all()
                .collect(Collectors.toSet())
                .map(ids -> new WithheldText(Set.of(), ids, ids, Set.of(), !ids.isEmpty(), Instant.MIN));
    }
}
