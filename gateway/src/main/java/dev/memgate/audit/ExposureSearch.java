package dev.memgate.audit;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.database.SqlColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Who was given stored text, summed up from the chain. It fails rather than leave out events that are not sealed yet. */
@Component
@RequiredArgsConstructor
public class ExposureSearch {

    /** Sums serve for the segments that lie within the time; at its two edges the events themselves are read. */
    private static final String TALLY = """
            WITH receipt AS (
                SELECT actor, 1 AS count, time AS first_at, time AS last_at, seq AS last_seq, segment
                FROM audit_event
                WHERE segment = ANY(:read) AND terms @> ARRAY[:subject] AND time >= :since AND time < :until
                UNION ALL
                SELECT actor, count, first_at, last_at, last_seq, segment
                FROM audit_receipt WHERE subject = :subject AND segment = ANY(:summed)),
            tally AS (
                SELECT sum(count) AS count, min(first_at) AS first_at, max(last_at) AS last_at,
                    max(last_seq) AS seq, max(segment) AS segment
                FROM receipt GROUP BY actor)
            SELECT tally.*, (SELECT body FROM audit_event WHERE segment = tally.segment AND seq = tally.seq) AS body
            FROM tally ORDER BY first_at
            """;

    private final DatabaseClient database;
    private final ChainSegments segments;
    private final AuditSealer sealer;

    /** A token, or a member who used none, with how often and when it was given the text. */
    public record Recipient(
            @JsonUnwrapped @JsonIgnoreProperties({"teamId", "team"})
            AuditActor actor,

            long count,
            Instant firstAt,
            Instant lastAt) {}

    /** Those whose replies held the document, the earliest first. */
    public Mono<List<Recipient>> ofDocument(String id) {
        return tally(AuditSearchTerm.DOCUMENT.key(id), AuditQuery.ALL);
    }

    /** Those who were given text from the side that names no document, within a time that may still be running. */
    public Mono<List<Recipient>> ofUnattributed(long sideId, Instant since, @Nullable Instant until) {
        return tally(
                AuditSearchTerm.UNATTRIBUTED_SIDE.key(Long.toString(sideId)), AuditQuery.ALL.between(since, until));
    }

    private Mono<List<Recipient>> tally(long subject, AuditQuery query) {
        return sealer.seal().then(segments.newestFirst()).flatMap(all -> {
            var read = new ArrayList<Integer>();
            var summed = new ArrayList<Integer>();
            for (ChainSegments.Segment segment : all) {
                if (segment.liesWithin(query.since(), query.until())) {
                    summed.add(segment.id());
                } else if (segment.overlaps(query.since(), query.until())) {
                    read.add(segment.id());
                }
            }
            return database.sql(TALLY)
                    .bind("read", read.toArray(Integer[]::new))
                    .bind("summed", summed.toArray(Integer[]::new))
                    .bind("subject", subject)
                    .bind("since", query.since())
                    .bind("until", query.until())
                    .map(row -> new Recipient(
                            EventFormat.actor(SqlColumns.json(row, "body")),
                            SqlColumns.number(row, "count"),
                            SqlColumns.instant(row, "first_at"),
                            SqlColumns.instant(row, "last_at")))
                    .all()
                    .collectList();
        });
    }
}
