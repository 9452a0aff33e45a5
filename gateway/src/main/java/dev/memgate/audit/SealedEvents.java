package dev.memgate.audit;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** The chain as a list of events, however they are stored. */
@Component
class SealedEvents {

    private final ChainSegments segments;
    private final ChainBlocks blocks;
    private final EventCallers callers;
    private final EventIndex index;
    private final ReleasedEvents released;

    /** An event with its place in the chain. */
    record Sealed(ChainLink link, String body) {}

    /** Where some events were added: the last one's link, and the first event of their segment. */
    record Added(ChainLink end, long segmentStart) {}

    SealedEvents(DatabaseClient database) {
        this.segments = new ChainSegments(database);
        this.blocks = new ChainBlocks(database);
        this.callers = new EventCallers(database);
        this.index = new EventIndex(database);
        this.released = new ReleasedEvents(database);
    }

    /** The last event that the tables hold. */
    Mono<ChainLink> tip() {
        return blocks.tip().switchIfEmpty(Mono.defer(released::tip));
    }

    /** In order, the next of the events after one and up to another. There may be more, unless it gives none. */
    Mono<List<Sealed>> read(long after, long upTo, int limit) {
        return released.read(after, upTo, limit)
                .filter(events -> !events.isEmpty())
                .switchIfEmpty(Mono.defer(() -> blocks.read(after, upTo, limit / ChainBlocks.SIZE + 2))
                        .flatMapIterable(found -> found)
                        .publishOn(Schedulers.boundedElastic())
                        .map(block -> Map.entry(block, block.events()))
                        .collectList()
                        .flatMapMany(this::link)
                        .filter(event ->
                                event.link().seq() > after && event.link().seq() <= upTo)
                        .take(limit)
                        .collectList());
    }

    /** Links, packs and indexes the events that follow a link. Only the holder of the chain's lock may. */
    Mono<Added> append(ChainLink previous, List<String> bodies, Instant now) {
        return segments.openFor(previous.seq() + 1, now)
                .publishOn(Schedulers.boundedElastic())
                .flatMap(segment -> {
                    var batch = new Batch(previous, bodies);
                    List<String> distinct = batch.parts.stream()
                            .map(PackedEvent.Parts::caller)
                            .distinct()
                            .toList();
                    return callers.numbers(segment.id(), distinct)
                            .publishOn(Schedulers.boundedElastic())
                            .map(batch::packed)
                            .flatMap(events -> index.add(segment.id(), previous.seq() + 1, batch.indexed(events))
                                    .then(blocks.append(segment, previous, events, batch.links))
                                    .then(segments.extend(segment, events)))
                            .thenReturn(new Added(batch.links.get(bodies.size() - 1), segment.firstSeq()));
                });
    }

    private Flux<Sealed> link(List<Map.Entry<ChainBlocks.Block, List<PackedEvent>>> unpacked) {
        List<EventCallers.Key> keys = unpacked.stream()
                .flatMap(block -> block.getValue().stream()
                        .map(event -> new EventCallers.Key(block.getKey().segment(), event.caller())))
                .toList();
        return callers.read(keys).publishOn(Schedulers.boundedElastic()).flatMapIterable(fields -> {
            var linked = new ArrayList<Sealed>();
            for (var block : unpacked) {
                ChainLink link = block.getKey().previous();
                for (PackedEvent event : block.getValue()) {
                    String body = event.body(fields.getOrDefault(keys.get(linked.size()), ""));
                    link = event.link(link, body);
                    linked.add(new Sealed(link, body));
                }
            }
            return linked;
        });
    }

    /** All that is worked out from some bodies, in lists that are in step. */
    private static final class Batch {
        final List<ChainLink> links = new ArrayList<>();
        final List<PackedEvent.Parts> parts = new ArrayList<>();
        final List<EventKeys.Keys> keys = new ArrayList<>();

        Batch(ChainLink previous, List<String> bodies) {
            var terms = new EventKeys();
            ChainLink link = previous;
            for (String body : bodies) {
                JsonNode fields = Json.MAPPER.readTree(body);
                link = link.next(body);
                links.add(link);
                parts.add(PackedEvent.Parts.of(body, fields));
                keys.add(terms.of(fields));
            }
        }

        List<PackedEvent> packed(Map<String, Integer> callerNumbers) {
            return IntStream.range(0, parts.size())
                    .mapToObj(i -> parts.get(i)
                            .packed(
                                    requireNonNull(
                                            callerNumbers.get(parts.get(i).caller())),
                                    links.get(i)))
                    .toList();
        }

        IndexRun indexed(List<PackedEvent> events) {
            var run = new IndexRun();
            for (int place = 0; place < events.size(); place++) {
                PackedEvent event = events.get(place);
                for (long term : keys.get(place).terms()) {
                    run.add(IndexRun.key(term, false), place, 0, 0);
                }
                for (long receipt : keys.get(place).receipts()) {
                    run.add(IndexRun.key(receipt, true), place, event.micros(), event.caller());
                }
            }
            return run;
        }
    }
}
