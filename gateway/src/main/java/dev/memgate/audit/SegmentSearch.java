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
 * One search of one segment. The index says which events match, and their blocks are read from the latest back, until
 * none is left that could hold a later event than those found. A common term fills the page from a small part of the
 * segment, so the latest part is tried before the rest.
 */
@RequiredArgsConstructor
final class SegmentSearch {

    private static final int MAX_BLOCKS_AT_ONCE = 100;
    private static final int SLOTS_TRIED_FIRST = 64;

    private final DatabaseClient database;
    private final ChainSegments.Segment segment;
    private final AuditQuery query;
    private final SearchPlace before;
    private final int limit;

    /** Bit 0 is the segment's first event. */
    private final BitSet matches = new BitSet();

    /** The slots that have not been searched yet. */
    private final BitSet untried = new BitSet();

    private final EventKeys keys = new EventKeys();
    private List<FoundEvent> found = List.of();

    private record Candidate(SearchPlace place, PackedEvent event) {
        EventCallers.Key caller() {
            return new EventCallers.Key(place.segment(), event.caller());
        }
    }

    /** The newest matches before the place, up to the limit. */
    Flux<FoundEvent> run() {
        int slots = slot(segment.lastSeq()) + 1;
        untried.set(0, slots);
        Mono<Void> rest = Mono.defer(() -> search(0, slots));
        Mono<Void> steps = query.groups().isEmpty()
                ? rest
                : latestUntried()
                        .delayUntil(slot -> search(Math.max(0, slot + 1 - SLOTS_TRIED_FIRST), slot + 1))
                        .flatMap(slot -> isFull() ? latestUntried() : Mono.just(slot))
                        .filter(slot -> !untried.isEmpty())
                        .flatMap(slot -> rest);
        return steps.thenMany(Flux.defer(() -> Flux.fromIterable(found)));
    }

    /** The slot of the latest block that could still add to the page, if there is one. */
    private Mono<Integer> latestUntried() {
        return latestIn(untried, 1).map(blocks -> slot(blocks.get(0).firstSeq()));
    }

    /** Searches those of the slots, from one and up to another, that are untried. */
    private Mono<Void> search(int fromSlot, int toSlot) {
        int from = fromSlot * ChainBlocks.SIZE;
        int to = Math.min(segment.size(), toSlot * ChainBlocks.SIZE);
        return match(from, to).then(Mono.defer(() -> {
            var slots = new BitSet();
            for (int at = matches.nextSetBit(0);
                    at >= 0;
                    at = matches.nextSetBit((at / ChainBlocks.SIZE + 1) * ChainBlocks.SIZE)) {
                slots.set(at / ChainBlocks.SIZE);
            }
            double matchesPerSlot = (double) matches.cardinality() / Math.max(1, slots.cardinality());
            slots.and(untried);
            untried.clear(fromSlot, toSlot);
            return readSome(slots, matchesPerSlot)
                    .expand(more -> more ? readSome(slots, matchesPerSlot) : Mono.empty())
                    .then();
        }));
    }

    /** Leaves the matches from one event and up to another. */
    private Mono<Void> match(int from, int to) {
        Map<Long, BitSet> byKey = new HashMap<>();
        query.groups().forEach(any -> indexKeys(any).forEach(key -> byKey.put(key, new BitSet())));
        long first = segment.firstSeq();
        Mono<Void> lookUp = byKey.isEmpty()
                ? Mono.empty()
                : new EventIndex(database)
                        .lookUp(List.of(segment.id()), first + from, first + to - 1, byKey.keySet(), page -> {
                            BitSet events = requireNonNull(byKey.get(page.key()));
                            page.forEach((seq, micros, caller) -> events.set(offset(seq)));
                        });
        return lookUp.then(Mono.fromRunnable(() -> {
            matches.clear();
            matches.set(from, to);
            for (var any : query.groups()) {
                var met = new BitSet();
                indexKeys(any).forEach(key -> met.or(byKey.get(key)));
                matches.and(met);
            }
        }));
    }

    /** Reads about as many of the slots' blocks as should fill the page, and gives whether others could still add to it. */
    private Mono<Boolean> readSome(BitSet slots, double matchesPerSlot) {
        int count = (int) Math.min(MAX_BLOCKS_AT_ONCE, (limit - found.size()) * 1.2 / matchesPerSlot + 2);
        return latestIn(slots, count)
                .publishOn(Schedulers.boundedElastic())
                .delayUntil(blocks -> keepNewest(candidates(blocks)))
                .map(blocks -> {
                    blocks.forEach(block -> slots.clear(slot(block.firstSeq())));
                    return blocks.size() == count
                            && !blocks.get(count - 1).latest().isBefore(earliestWanted());
                });
    }

    /** Gives nothing rather than an empty list. */
    private Mono<List<ChainBlocks.Block>> latestIn(BitSet slots, int count) {
        return slots.isEmpty()
                ? Mono.empty()
                : new ChainBlocks(database)
                        .latestIn(segment, slots, earliestWanted(), before.time(), count)
                        .filter(blocks -> !blocks.isEmpty());
    }

    private boolean isFull() {
        return found.size() == limit;
    }

    private Instant earliestWanted() {
        return isFull() ? found.get(limit - 1).place().time() : query.since();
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

    private int slot(long seq) {
        return offset(seq) / ChainBlocks.SIZE;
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
