package dev.memgate.audit;

import dev.memgate.http.FailureReports;
import java.util.ArrayList;
import java.util.List;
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

    private static final int STREAM_PAGE = 500;

    private final DatabaseClient database;
    private final ChainSegments segments;
    private final AuditSealer sealer;

    /** Some events, and the cursor of the following page, which is null on the last. */
    public record Page(List<ObjectNode> events, @Nullable String next) {}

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
        SearchPlace from = cursor == null ? null : SearchPlace.parse(cursor);
        // One more than the page holds tells whether another follows.
        int wanted = limit + 1;
        return Mono.defer(() -> {
            var found = new ArrayList<FoundEvent>();
            return segments.newestFirst()
                    .flatMapIterable(all -> all)
                    .filter(segment -> segment.overlaps(query.since(), query.until()))
                    .filter(segment -> from == null || segment.id() <= from.segment())
                    .concatMap(segment -> found.size() == wanted
                            ? Flux.empty()
                            : inSegment(segment, query, from, wanted - found.size())
                                    .doOnNext(found::add))
                    .then(Mono.fromSupplier(() -> new Page(
                            found.stream().limit(limit).map(FoundEvent::event).toList(),
                            found.size() > limit ? found.get(limit - 1).place().cursor() : null)));
        });
    }

    private Flux<FoundEvent> inSegment(
            ChainSegments.Segment segment, AuditQuery query, @Nullable SearchPlace from, int limit) {
        SearchPlace before =
                from != null && from.segment() == segment.id() && from.time().isBefore(query.until())
                        ? from
                        : new SearchPlace(segment.id(), query.until(), 0);
        return segment.inBlocks()
                ? new SegmentSearch(database, segment, query, before, limit).run()
                : new ReleasedEvents(database).find(query, before, limit);
    }
}
