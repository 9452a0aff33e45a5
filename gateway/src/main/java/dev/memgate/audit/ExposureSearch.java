package dev.memgate.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** Who was given stored text, summed up from the chain. It fails rather than leave out events that are not sealed yet. */
@Component
@RequiredArgsConstructor
public class ExposureSearch {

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

    private Mono<List<Recipient>> tally(long subject, AuditQuery time) {
        var keys = new EventKeys();
        return sealer.seal()
                .then(segments.newestFirst())
                .map(all -> all.stream()
                        .filter(segment -> segment.overlaps(time.since(), time.until()))
                        .toList())
                .flatMapMany(some -> new ReleasedEvents(database)
                        .receipts(some, subject, time)
                        .concatWith(inBlocks(some, subject, time)))
                .collect(Collectors.toMap(sum -> keys.actor(sum.getKey()), sum -> sum, ExposureSearch::together))
                .map(byActor -> byActor.values().stream()
                        .map(sum -> new Recipient(
                                EventFormat.actor(sum.getKey()),
                                sum.getValue().count(),
                                PackedEvent.timeOf(sum.getValue().firstMicros()),
                                PackedEvent.timeOf(sum.getValue().lastMicros())))
                        .sorted(Comparator.comparing(Recipient::firstAt))
                        .toList());
    }

    /** Each caller's fields, with the sum of its receipts in one segment. */
    private Flux<Map.Entry<JsonNode, ReceiptSum>> inBlocks(
            List<ChainSegments.Segment> some, long subject, AuditQuery time) {
        long since = PackedEvent.microsOf(time.since().plusNanos(999));
        long until = PackedEvent.microsOf(time.until().plusNanos(999));
        Map<EventCallers.Key, ReceiptSum> sums = new HashMap<>();
        List<Integer> ids = some.stream().map(ChainSegments.Segment::id).toList();
        return new EventIndex(database)
                .lookUp(
                        ids,
                        0,
                        Long.MAX_VALUE,
                        List.of(IndexRun.key(subject, true)),
                        page -> page.forEach((seq, micros, caller) -> {
                            if (micros >= since && micros < until) {
                                sums.merge(
                                        new EventCallers.Key(page.segment(), caller),
                                        new ReceiptSum(1, micros, micros, seq),
                                        ReceiptSum::plus);
                            }
                        }))
                .then(Mono.defer(() -> new EventCallers(database).read(sums.keySet())))
                .publishOn(Schedulers.boundedElastic())
                .flatMapIterable(Map::entrySet)
                .map(caller -> Map.entry(
                        PackedEvent.callerFields(caller.getValue()), requireNonNull(sums.get(caller.getKey()))));
    }

    /** A recipient goes by the names in their last event. */
    private static Map.Entry<JsonNode, ReceiptSum> together(
            Map.Entry<JsonNode, ReceiptSum> one, Map.Entry<JsonNode, ReceiptSum> other) {
        var later = one.getValue().lastSeq() > other.getValue().lastSeq() ? one : other;
        return Map.entry(later.getKey(), one.getValue().plus(other.getValue()));
    }
}
