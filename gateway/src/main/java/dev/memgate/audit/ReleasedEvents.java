package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * Reads the segments that an earlier release sealed, which have a row for each event and come before all blocks. Nothing
 * is added to them, and they stay until they expire.
 */
record ReleasedEvents(DatabaseClient database) {
    /**
     * Reading a segment's latest events in turn fills a page quickly when matches are common; the index is quick when
     * they are rare, as those of two common terms can be. The planner cannot tell which, so a sample decides: with a
     * match in the latest thousand, up to 25,000 are read, and if that fills no page the index is used.
     */
    private static final String IN_SEGMENT = """
            WITH recent AS MATERIALIZED (
                SELECT seq, time
                FROM (SELECT seq, time, terms FROM audit_released_event WHERE %1$s ORDER BY time DESC, seq DESC LIMIT 25000) tried
                WHERE %2$s AND EXISTS (
                    SELECT FROM (SELECT terms FROM audit_released_event WHERE %1$s ORDER BY time DESC, seq DESC LIMIT 1000) sample
                    WHERE %2$s)
                LIMIT :limit),
            indexed AS MATERIALIZED (
                SELECT seq, time FROM audit_released_event
                WHERE (SELECT count(*) FROM recent) < :limit AND %2$s AND %1$s),
            page AS (
                SELECT seq, time FROM recent WHERE (SELECT count(*) FROM recent) = :limit
                UNION ALL SELECT seq, time FROM indexed
                ORDER BY time DESC, seq DESC LIMIT :limit)
            SELECT seq, time, (SELECT body FROM audit_released_event WHERE segment = :segment AND seq = page.seq) AS body
            FROM page ORDER BY time DESC, seq DESC
            """;

    private static final String RANGE =
            "segment = :segment AND time >= :since AND (time, seq) < (:beforeTime, :beforeSeq)";

    /** Sums serve for the segments that lie within the time; at its two edges the events themselves are read. */
    private static final String TALLY = """
            WITH receipt AS (
                SELECT actor, 1 AS count, time AS first_at, time AS last_at, seq AS last_seq, segment
                FROM audit_released_event
                WHERE segment = ANY(:read) AND terms @> ARRAY[:subject] AND time >= :since AND time < :until
                UNION ALL
                SELECT actor, count, first_at, last_at, last_seq, segment
                FROM audit_released_receipt WHERE subject = :subject AND segment = ANY(:summed)),
            tally AS (
                SELECT sum(count) AS count, min(first_at) AS first_at, max(last_at) AS last_at,
                    max(last_seq) AS seq, max(segment) AS segment
                FROM receipt GROUP BY actor)
            SELECT tally.*, (SELECT body FROM audit_released_event WHERE segment = tally.segment AND seq = tally.seq) AS body
            FROM tally ORDER BY first_at
            """;

    Mono<ChainLink> tip() {
        return database.sql(
                        "SELECT seq, hash FROM audit_released_event WHERE segment = (SELECT max(id) FROM audit_segment) ORDER BY seq DESC LIMIT 1")
                .mapProperties(ChainLink.class)
                .one();
    }

    Mono<List<SealedEvents.Sealed>> read(long after, long upTo, int limit) {
        return database.sql("""
                        SELECT seq, hash, body FROM audit_released_event
                        WHERE seq > :after AND seq <= :upTo AND :after < (SELECT max(last_seq) FROM audit_segment WHERE NOT in_blocks)
                        ORDER BY seq LIMIT :limit""")
                .bindValues(Map.of("after", after, "upTo", upTo, "limit", limit))
                .map(row -> new SealedEvents.Sealed(
                        new ChainLink(SqlColumns.number(row, "seq"), SqlColumns.text(row, "hash")),
                        SqlColumns.text(row, "body")))
                .all()
                .collectList();
    }

    Flux<FoundEvent> find(AuditQuery query, SearchPlace before, int limit) {
        var condition = new StringBuilder("terms @> :terms");
        Map<String, Long[]> groups = new HashMap<>();
        for (var group : query.anyOf()) {
            String name = "anyOf" + groups.size();
            condition.append(" AND terms && :").append(name);
            groups.put(name, AuditQuery.keys(group));
        }
        return database.sql(IN_SEGMENT.formatted(RANGE, condition))
                .bindValues(groups)
                .bind("segment", before.segment())
                .bind("since", query.since())
                .bind("beforeTime", before.time())
                .bind("beforeSeq", before.seq())
                .bind("terms", AuditQuery.keys(query.terms()))
                .bind("limit", limit)
                .map(row -> FoundEvent.of(
                        new SearchPlace(
                                before.segment(), SqlColumns.instant(row, "time"), SqlColumns.number(row, "seq")),
                        SqlColumns.json(row, "body")))
                .all();
    }

    /** Each recipient's last event, with the sum of their receipts in those of the segments that are an earlier release's. */
    Flux<Map.Entry<JsonNode, ReceiptSum>> receipts(
            List<ChainSegments.Segment> segments, long subject, AuditQuery time) {
        var read = new ArrayList<Integer>();
        var summed = new ArrayList<Integer>();
        segments.stream()
                .filter(segment -> !segment.inBlocks())
                .forEach(segment -> (segment.liesWithin(time.since(), time.until()) ? summed : read).add(segment.id()));
        if (read.isEmpty() && summed.isEmpty()) {
            return Flux.empty();
        }
        return database.sql(TALLY)
                .bind("read", read.toArray(Integer[]::new))
                .bind("summed", summed.toArray(Integer[]::new))
                .bindValues(Map.of("subject", subject, "since", time.since(), "until", time.until()))
                .map(row -> Map.entry(
                        SqlColumns.json(row, "body"),
                        new ReceiptSum(
                                SqlColumns.number(row, "count"),
                                PackedEvent.microsOf(SqlColumns.instant(row, "first_at")),
                                PackedEvent.microsOf(SqlColumns.instant(row, "last_at")),
                                SqlColumns.number(row, "seq"))))
                .all();
    }
}
