package dev.memgate.ledger;

import com.github.benmanes.caffeine.cache.AsyncCache;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.SqlColumns;
import dev.memgate.pool.PoolSide;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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

    /** How long another replica's delete or quarantine can go unnoticed. */
    private static final Duration KEEP = Duration.ofSeconds(2);

    /** A store's search index can lag behind a removal that it has confirmed. */
    private static final Duration INDEX_LAG = Duration.ofMinutes(2);

    /** How long a cache may keep an answer. A removal is remembered for longer, so that it ends any from before it. */
    public static final Duration LONGEST_CACHING = Duration.ofHours(24);

    private static final Duration REMOVALS_MATTER = LONGEST_CACHING.plusHours(1);
    private static final String EVERYWHERE = "";

    private enum Kind {
        PART,
        MEMORY,
        DOCUMENT,
        OPEN_QUARANTINE,
        LAST_REMOVAL
    }

    private record Row(Kind kind, String id, @Nullable Instant confirmedAt) {}

    private final DatabaseClient database;
    private final Clock clock;
    private final AsyncCache<Long, WithheldText> bySide =
            CachedLookups.newCache().expireAfterWrite(KEEP).buildAsync();
    private final AsyncCache<String, Unsettled> unsettled =
            CachedLookups.newCache().expireAfterWrite(KEEP).buildAsync();

    public Mono<WithheldText> of(PoolSide side) {
        return CachedLookups.shared(
                        unsettled,
                        EVERYWHERE,
                        () -> Unsettled.load(database, clock.instant().minus(REMOVALS_MATTER)))
                .flatMap(places -> places.covers(side)
                        ? CachedLookups.shared(bySide, side.id(), () -> load(side))
                        : Mono.just(WithheldText.NOTHING));
    }

    /** To be called after the commit of anything that hides text or confirms its removal. */
    public void changed(long sideId) {
        bySide.synchronous().invalidate(sideId);
        // A long purge changes the same sides again and again, and every team's recalls wait for this query.
        CompletableFuture<Unsettled> known = unsettled.getIfPresent(EVERYWHERE);
        if (known == null
                || !known.isDone()
                || known.isCompletedExceptionally()
                || !known.join().sides().contains(sideId)) {
            unsettled.synchronous().invalidateAll();
        }
    }

    /** For a change whose sides are not known, as those of a token's quarantine are not. */
    public void changedAnywhere() {
        bySide.synchronous().invalidateAll();
        unsettled.synchronous().invalidateAll();
    }

    /** To be called after the commit of a write, which may be by a token that is in quarantine. */
    public void written(long sideId) {
        CompletableFuture<WithheldText> known = bySide.getIfPresent(sideId);
        if (known != null
                && (!known.isDone()
                        || known.isCompletedExceptionally()
                        || known.join().growing())) {
            bySide.synchronous().invalidate(sideId);
        }
    }

    private Mono<WithheldText> load(PoolSide side) {
        return database.sql("""
                        SELECT 'PART' AS kind, id, removed_at AS confirmed_at FROM part
                        WHERE side_id = :side AND (state = 'DELETING' OR removed_at > :recent)
                        UNION ALL
                        SELECT 'MEMORY', memory_id, confirmed_at FROM forgotten_memory
                        WHERE side_id = :side AND (confirmed_at IS NULL OR confirmed_at > :recent)
                        UNION ALL
                        SELECT DISTINCT 'DOCUMENT', document_id, CAST(NULL AS timestamptz) FROM withheld_document
                        WHERE side_id = :side
                        UNION ALL
                        SELECT 'OPEN_QUARANTINE', '', NULL FROM quarantine
                        WHERE team_id = :team AND lifted_at IS NULL AND token_id IS NOT NULL
                            AND (until IS NULL OR until > :recent)
                        UNION ALL
                        SELECT 'LAST_REMOVAL', '', greatest(
                            (SELECT max(removed_at) FROM part WHERE side_id = :side),
                            (SELECT max(confirmed_at) FROM forgotten_memory WHERE side_id = :side),
                            (SELECT max(verified_at) FROM purged_document WHERE side_id = :side))""")
                .bind("side", side.id())
                .bind("team", side.teamId())
                .bind("recent", clock.instant().minus(INDEX_LAG))
                .map(row -> new Row(
                        SqlColumns.choice(row, "kind", Kind.class),
                        SqlColumns.text(row, "id"),
                        row.get("confirmed_at", Instant.class)))
                .all()
                .collectList()
                .map(WithheldTexts::gather);
    }

    private static WithheldText gather(List<Row> rows) {
        Set<String> documents = ids(rows, Kind.DOCUMENT);
        boolean deleting = rows.stream().anyMatch(row -> row.kind() == Kind.PART && row.confirmedAt() == null);
        return new WithheldText(
                documents,
                ids(rows, Kind.PART),
                ids(rows, Kind.MEMORY),
                deleting || !documents.isEmpty(),
                !ids(rows, Kind.OPEN_QUARANTINE).isEmpty(),
                rows.stream()
                        .flatMap(row -> Stream.ofNullable(row.confirmedAt()))
                        .max(Comparator.naturalOrder())
                        .orElse(Instant.MIN));
    }

    private static Set<String> ids(List<Row> rows, Kind kind) {
        return rows.stream().filter(row -> row.kind() == kind).map(Row::id).collect(Collectors.toSet());
    }
}
