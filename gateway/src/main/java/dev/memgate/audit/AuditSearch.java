package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import dev.memgate.http.FailureReports;
import dev.memgate.input.Json;
import dev.memgate.memory.Problem;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Finds sealed events, a segment at a time. Every call first seals what is waiting, so it sees what came before it. */
@Component
@RequiredArgsConstructor
@Slf4j
public class AuditSearch {

    private static final Pattern CURSOR = Pattern.compile("(\\d{1,9})\\.(\\d{1,17})\\.(\\d{1,18})");
    private static final int STREAM_PAGE = 500;

    /**
     * Reading a segment's latest events in turn fills a page quickly when matches are common; the index is quick when
     * they are rare, as those of two common terms can be. The planner cannot tell which, so a sample decides: with a
     * match in the latest thousand, up to 25,000 are read, and if that fills no page the index is used.
     */
    private static final String IN_SEGMENT = """
            WITH recent AS MATERIALIZED (
                SELECT seq, time
                FROM (SELECT seq, time, terms FROM audit_event WHERE %1$s ORDER BY time DESC, seq DESC LIMIT 25000) tried
                WHERE %2$s AND EXISTS (
                    SELECT FROM (SELECT terms FROM audit_event WHERE %1$s ORDER BY time DESC, seq DESC LIMIT 1000) sample
                    WHERE %2$s)
                LIMIT :limit),
            indexed AS MATERIALIZED (
                SELECT seq, time FROM audit_event
                WHERE (SELECT count(*) FROM recent) < :limit AND %2$s AND %1$s),
            page AS (
                SELECT seq, time FROM recent WHERE (SELECT count(*) FROM recent) = :limit
                UNION ALL SELECT seq, time FROM indexed
                ORDER BY time DESC, seq DESC LIMIT :limit)
            SELECT seq, time, (SELECT body FROM audit_event WHERE segment = :segment AND seq = page.seq) AS body
            FROM page ORDER BY time DESC, seq DESC
            """;

    private static final String RANGE =
            "segment = :segment AND time >= :since AND (time, seq) < (:beforeTime, :beforeSeq)";

    private final DatabaseClient database;
    private final ChainSegments segments;
    private final AuditSealer sealer;

    /** Some events, and the cursor of the following page, which is null on the last. */
    public record Page(List<ObjectNode> events, @Nullable String next) {}

    /** A place in the order of a search. */
    private record Place(int segment, Instant time, long seq) {

        static Place parse(String cursor) {
            Matcher parts = CURSOR.matcher(cursor.strip());
            if (!parts.matches()) {
                throw Problem.invalid("cursor", "must be the next of an earlier page");
            }
            Instant time = Instant.EPOCH.plus(Long.parseLong(parts.group(2)), ChronoUnit.MICROS);
            return new Place(Integer.parseInt(parts.group(1)), time, Long.parseLong(parts.group(3)));
        }

        String cursor() {
            return segment + "." + ChronoUnit.MICROS.between(Instant.EPOCH, time) + "." + seq;
        }
    }

    private record Found(Place place, ObjectNode event) {}

    /** A page of events, newest first. It works on while the log cannot be written, which is when it is most wanted. */
    public Mono<Page> page(AuditQuery query, @Nullable String cursor, int limit) {
        return sealer.seal()
                .doOnError(failure ->
                        log.warn("A search goes without unsealed events: {}", FailureReports.describe(failure)))
                .onErrorComplete()
                .then(Mono.defer(() -> find(query, cursor, limit)));
    }

    /** All the pages, each read when it is asked for. */
    public Flux<List<ObjectNode>> all(AuditQuery query) {
        return sealer.seal()
                .then(find(query, null, STREAM_PAGE))
                .expand(page -> page.next() == null ? Mono.empty() : find(query, page.next(), STREAM_PAGE))
                .map(Page::events);
    }

    private Mono<Page> find(AuditQuery query, @Nullable String cursor, int limit) {
        Place from = cursor == null ? null : Place.parse(cursor);
        // One more than the page holds tells whether another follows.
        int wanted = limit + 1;
        return Mono.defer(() -> {
            var found = new ArrayList<Found>();
            return segments.newestFirst()
                    .flatMapIterable(all -> all)
                    .filter(segment -> segment.overlaps(query.since(), query.until()))
                    .filter(segment -> from == null || segment.id() <= from.segment())
                    .concatMap(segment -> found.size() == wanted
                            ? Flux.empty()
                            : inSegment(query, startIn(segment.id(), query, from), wanted - found.size())
                                    .doOnNext(found::add))
                    .then(Mono.fromSupplier(() -> new Page(
                            found.stream().limit(limit).map(Found::event).toList(),
                            found.size() > limit ? found.get(limit - 1).place().cursor() : null)));
        });
    }

    private static Place startIn(int segment, AuditQuery query, @Nullable Place from) {
        return from != null && from.segment() == segment && from.time().isBefore(query.until())
                ? from
                : new Place(segment, query.until(), 0);
    }

    private Flux<Found> inSegment(AuditQuery query, Place before, int limit) {
        var condition = new StringBuilder("terms @> :terms");
        Map<String, Long[]> groups = new HashMap<>();
        for (var group : query.anyOf()) {
            String name = "anyOf" + groups.size();
            condition.append(" AND terms && :").append(name);
            groups.put(name, AuditQuery.keys(group));
        }
        var statement = database.sql(IN_SEGMENT.formatted(RANGE, condition)).bindValues(groups);
        return statement
                .bind("segment", before.segment())
                .bind("since", query.since())
                .bind("beforeTime", before.time())
                .bind("beforeSeq", before.seq())
                .bind("terms", AuditQuery.keys(query.terms()))
                .bind("limit", limit)
                .map(row -> found(before.segment(), row))
                .all();
    }

    private static Found found(int segment, Readable row) {
        long seq = SqlColumns.number(row, "seq");
        ObjectNode event = Json.object().put("seq", seq).setAll((ObjectNode) SqlColumns.json(row, "body"));
        return new Found(new Place(segment, SqlColumns.instant(row, "time"), seq), event);
    }
}
