package dev.memgate.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlParameters;
import dev.memgate.input.InputText;
import dev.memgate.pool.Policy;
import dev.memgate.pool.SharedPool;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How many documents pools hold, and whose. They are counted in the ledger, a page of pools at a time. */
@Component
@RequiredArgsConstructor
public class PoolSizes {

    private static final int WRITERS_NAMED = 10;

    /** Of the shared side. The store is null for a pool that nothing has been written to. */
    public record Size(
            @Nullable String store,
            long documents,
            @Nullable Instant lastWriteAt,
            int writerCount,
            List<Writer> writers) {}

    public record SizedPool(
            @JsonUnwrapped SharedPool pool, @JsonUnwrapped Size size) {}

    public record Writer(UUID id, String name, long documents) {}

    public record PrivatePool(
            String pool, long documents, @Nullable Instant lastWriteAt) {}

    private record Share(
            String label,
            String store,
            @Nullable UUID memberId,
            @Nullable String name,
            long documents,
            @Nullable Instant lastWriteAt) {}

    private final DatabaseClient database;

    /** The labels of the shared pools that hold the folded text. Pinned pools come before those of repositories. */
    public Flux<String> labels(Team team, Policy policy, String text, PageRange range) {
        return labelsWhere(team, policy, "holds_folded(label, :key)", text, range);
    }

    /** The label of the shared pool that has this one, as it is given or folded. */
    public Mono<String> label(Team team, Policy policy, String given) {
        String[] spellings = {InputText.repair(given), NameRules.fold(given)};
        return labelsWhere(team, policy, "label = ANY(:key)", spellings, new PageRange(0, 1))
                .singleOrEmpty();
    }

    /** A shared pool is one that the policy names, or that has been written to on any side. */
    private Flux<String> labelsWhere(Team team, Policy policy, String condition, Object key, PageRange range) {
        return database.sql("""
                        SELECT label
                        FROM (SELECT label FROM pool WHERE team_id = :team AND member_id IS NULL UNION SELECT unnest(:named)) known
                        WHERE %s ORDER BY NOT starts_with(label, 'shared:'), label COLLATE "C" %s""".formatted(condition, range.sql()))
                .bind("team", team.id())
                .bind("named", SqlParameters.texts(SharedPool.namedBy(policy)))
                .bind("key", key)
                .mapValue(String.class)
                .all();
    }

    /** In the order of the labels. */
    public Flux<SizedPool> ofShared(Team team, Policy policy, List<String> labels) {
        return database.sql("""
                        SELECT p.label, p.store, w.member_id, m.name, coalesce(w.documents, 0) AS documents, w.last_write_at
                        FROM pool p
                        LEFT JOIN LATERAL (
                            SELECT member_id, count(*) AS documents, max(updated_at) AS last_write_at FROM document
                            WHERE side_id = ANY(ARRAY(SELECT id FROM side WHERE pool_id = p.id AND member_id IS NULL))
                            AND deleted_at IS NULL AND last_part > 0 GROUP BY member_id) w ON true
                        LEFT JOIN member m ON m.id = w.member_id
                        WHERE p.team_id = :team AND p.member_id IS NULL AND p.label = ANY(:labels)
                        ORDER BY documents DESC, m.name""")
                .bind("team", team.id())
                .bind("labels", SqlParameters.texts(labels))
                .mapProperties(Share.class)
                .all()
                .collect(Collectors.groupingBy(Share::label))
                .flatMapMany(shares -> Flux.fromIterable(labels)
                        .map(label -> new SizedPool(SharedPool.of(policy, label), size(shares.get(label)))));
    }

    /** A member's private pools, and their private sides of shared ones. */
    public Flux<PrivatePool> ofMember(Team team, UUID memberId, PageRange range) {
        return database.sql("""
                        SELECT page.label AS pool, w.*
                        FROM (SELECT array_agg(s.id) AS ids, p.label FROM side s JOIN pool p ON p.id = s.pool_id
                              WHERE s.team_id = :team AND s.member_id = :member
                              GROUP BY p.label ORDER BY p.label %s) page,
                        LATERAL (SELECT count(*) AS documents, max(updated_at) AS last_write_at FROM document
                                 WHERE side_id = ANY(page.ids) AND deleted_at IS NULL AND last_part > 0) w
                        ORDER BY page.label""".formatted(range.sql()))
                .bind("team", team.id())
                .bind("member", memberId)
                .mapProperties(PrivatePool.class)
                .all();
    }

    private static Size size(@Nullable List<Share> shares) {
        if (shares == null) {
            return new Size(null, 0, null, 0, List.of());
        }
        List<Writer> writers = shares.stream()
                .filter(share -> share.documents() > 0)
                .map(share ->
                        new Writer(requireNonNull(share.memberId()), requireNonNull(share.name()), share.documents()))
                .toList();
        long documents = writers.stream().mapToLong(Writer::documents).sum();
        Stream<Instant> writes = shares.stream().flatMap(share -> Stream.ofNullable(share.lastWriteAt()));
        Instant last = writes.max(Comparator.naturalOrder()).orElse(null);
        List<Writer> named = writers.stream().limit(WRITERS_NAMED).toList();
        return new Size(shares.get(0).store(), documents, last, writers.size(), named);
    }
}
