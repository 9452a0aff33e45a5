package dev.memgate.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The stretches of the chain. Their bounded size keeps a search quick, and their bounded age lets retention drop them. */
@Component
@RequiredArgsConstructor
class ChainSegments {

    static final Duration MAX_AGE = Duration.ofDays(30);
    static final int MAX_EVENTS = 500_000;

    private final DatabaseClient database;

    /**
     * @param earliest the time of its earliest event; events are sealed in nearly, not exactly, the order of their times
     * @param inBlocks false for one of {@link ReleasedEvents}
     */
    record Segment(
            int id, long firstSeq, long lastSeq, Instant openedAt, Instant earliest, Instant latest, boolean inBlocks) {

        int size() {
            return Math.toIntExact(lastSeq - firstSeq + 1);
        }

        /** A segment has no gaps, so one whose end was tampered with takes no more. */
        boolean takes(long seq, Instant now) {
            return inBlocks
                    && seq == lastSeq + 1
                    && seq - firstSeq < MAX_EVENTS
                    && now.isBefore(openedAt.plus(MAX_AGE));
        }

        boolean overlaps(Instant since, Instant until) {
            return earliest.isBefore(until) && !latest.isBefore(since);
        }

        boolean liesWithin(Instant since, Instant until) {
            return !earliest.isBefore(since) && latest.isBefore(until);
        }
    }

    Mono<List<Segment>> newestFirst() {
        return select("ORDER BY id DESC").collectList();
    }

    /** The segment for the next event: the newest, or a new one when that is full or old. */
    Mono<Segment> openFor(long seq, Instant now) {
        return select("ORDER BY id DESC LIMIT 1")
                .singleOrEmpty()
                .flatMap(last -> last.takes(seq, now) ? Mono.just(last) : open(last.id() + 1, seq, now))
                .switchIfEmpty(Mono.defer(() -> open(1, seq, now)));
    }

    Mono<Void> extend(Segment segment, List<PackedEvent> events) {
        LongSummaryStatistics micros =
                events.stream().mapToLong(PackedEvent::micros).summaryStatistics();
        return database.sql("""
                        UPDATE audit_segment
                        SET last_seq = :last, earliest = least(earliest, :earliest), latest = greatest(latest, :latest)
                        WHERE id = :id""")
                .bind("id", segment.id())
                .bind("last", segment.lastSeq() + events.size())
                .bind("earliest", PackedEvent.timeOf(micros.getMin()))
                .bind("latest", PackedEvent.timeOf(micros.getMax()))
                .then();
    }

    /** Its blocks, callers and index go with its row. One of an earlier release has partitions instead. */
    Mono<Void> drop(Segment segment) {
        var tables = database.sql("DROP TABLE IF EXISTS audit_event_%1$s, audit_receipt_%1$s".formatted(segment.id()));
        var row = database.sql("DELETE FROM audit_segment WHERE id = :id").bind("id", segment.id());
        return tables.then().then(row.then());
    }

    private Mono<Segment> open(int id, long firstSeq, Instant now) {
        return database.sql("INSERT INTO audit_segment VALUES (:id, :first, :first - 1, :now, :now, :now, true)")
                .bindValues(Map.of("id", id, "first", firstSeq, "now", now))
                .then()
                .thenReturn(new Segment(id, firstSeq, firstSeq - 1, now, now, now, true));
    }

    private Flux<Segment> select(String order) {
        return database.sql("SELECT * FROM audit_segment " + order)
                .mapProperties(Segment.class)
                .all();
    }
}
