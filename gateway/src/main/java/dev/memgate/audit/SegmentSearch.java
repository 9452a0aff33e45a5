package dev.memgate.audit;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * One search of one segment. The index says which events match, and their blocks are read from the last one back, until
 * none is left that could hold a later event than those found.
 */
@RequiredArgsConstructor
final class SegmentSearch {

    private static final int MAX_BLOCKS_AT_ONCE = 100;

    private final DatabaseClient database;
    private final ChainSegments.Segment segment;
    private final AuditQuery query;
    private final SearchPlace before;
    private final int limit;

    /** Bit 0 is the segment's first event, or its first slot. */
    private final BitSet matches = new BitSet();

    private final BitSet slots = new BitSet();
    private final EventKeys keys = new EventKeys();
    private List<FoundEvent> found = List.of();

    private record Candidate(SearchPlace place, PackedEvent event) {
        EventCallers.Key caller() {
            return new EventCallers.Key(place.segment(), event.caller());
        }
    }

    /** The newest matches before the place, up to the limit. */
    Flux<FoundEvent> run() {

        return match().then(Mono.defer(() -> matches.isEmpty() ? Mono.empty() : readBefore(segment.lastSeq() + 1)))
                .expand(this::readBefore)
                .thenMany(Flux.defer(() -> Flux.fromIterable(found)));
    }

    private Mono<Void> match() {
        Map<Long, BitSet> byKey = new HashMap<>();
        query.groups().forEach(any -> indexKeys(any).forEach(key -> byKey.put(key, new BitSet())));
        Mono<Void> lookUp = byKey.isEmpty()
                ? Mono.empty()
                : new EventIndex(database).lookUp(List.of(segment.id()), byKey.keySet(), page -> {
                    BitSet events = requireNonNull(byKey.get(page.key()));
                    page.forEach((seq, micros, caller) -> events.set(offset(seq)));
                });
        return lookUp.then(Mono.fromRunnable(() -> {
            matches.set(0, segment.size());
            for (var any : query.groups()) {
                var met = new BitSet();
                indexKeys(any).forEach(key -> met.or(byKey.get(key)));
                matches.and(met);
            }
            for (int at = matches.nextSetBit(0);
                    at >= 0;
                    at = matches.nextSetBit((at / ChainBlocks.SIZE + 1) * ChainBlocks.SIZE)) {
                slots.set(at / ChainBlocks.SIZE);
            }
        }));
    }

    /** Reads about as many blocks as should fill the page. It gives where to go on, unless there are no more. */
    private Mono<Long> readBefore(long seq) {
        long needed = (long) (limit - found.size()) * slots.cardinality() / matches.cardinality() + 2;
        int count = (int) Math.min(MAX_BLOCKS_AT_ONCE, needed);
        Instant from = found.size() < limit
                ? query.since()
                : found.get(limit - 1).place().time();
        return new ChainBlocks(database)
                .inSlots(segment, slots, seq, from, before.time(), count)
                .filter(blocks -> !blocks.isEmpty())
                .publishOn(Schedulers.boundedElastic())
                .delayUntil(blocks -> keepNewest(candidates(blocks)))
                .filter(blocks -> blocks.size() == count)
                .map(blocks -> blocks.get(count - 1).firstSeq());
    }

    private List<Candidate> candidates(List<ChainBlocks.Block> blocks) {
        var candidates = new ArrayList<Candidate>();
        for (ChainBlocks.Block block : blocks) {
            long seq = block.firstSeq();
            for (PackedEvent event : block.events()) {
                var place = new SearchPlace(segment.id(), event.time(), seq++);
                if (matches.get(offset(place.seq()))
                        && place.isOlderThan(before)
                        && !place.time().isBefore(query.since())) {
                    candidates.add(new Candidate(place, event));
                }
            }
        }
        candidates.sort(Comparator.comparing(Candidate::place, SearchPlace.NEWEST_FIRST));
        return candidates;
    }

    /** The index's keys are short, so each event is tested again before it is shown to somebody whose scope it may not be in. */
    private Mono<?> keepNewest(List<Candidate> candidates) {
        return new EventCallers(database)
                .read(candidates.stream().map(Candidate::caller).toList())
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(callers -> {
                    Stream<FoundEvent> more = candidates.stream()
                            .map(next -> FoundEvent.of(
                                    next.place,
                                    Json.MAPPER.readTree(next.event.body(callers.getOrDefault(next.caller(), "")))))
                            .filter(next -> keys.matches(next.event(), query))
                            .limit(limit);
                    found = Stream.concat(found.stream(), more)
                            .sorted(Comparator.comparing(FoundEvent::place, SearchPlace.NEWEST_FIRST))
                            .limit(limit)
                            .toList();
                });
    }

    private int offset(long seq) {
        return Math.toIntExact(seq - segment.firstSeq());
    }

    /** An event has a document's key as a receipt if it gave the document out, and as a plain term if it changed it. */
    private static Stream<Long> indexKeys(List<Map.Entry<AuditSearchTerm, String>> terms) {
        return terms.stream().flatMap(term -> {
            long key = term.getKey().key(term.getValue());
            return term.getKey().canBeReceived()
                    ? Stream.of(IndexRun.key(key, false), IndexRun.key(key, true))
                    : Stream.of(IndexRun.key(key, false));
        });
    }
}
