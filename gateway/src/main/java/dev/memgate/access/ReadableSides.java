package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.database.CachedLookups;
import dev.memgate.ledger.WithheldTexts;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SideScope;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns what a call names into the sides that it reads, and reads them together. */
@Component
@RequiredArgsConstructor
public class ReadableSides {

    /** What one side gave. */
    public record From<T>(ReadGrant view, T value) {}

    /** The sides that a filter's scope picks, and the rest of that filter. */
    public record Selection(List<ReadGrant> views, MetadataFilter filter) {

        public List<PoolSide> sides() {
            return views.stream().map(ReadGrant::side).toList();
        }
    }

    private final Pools pools;
    private final WithheldTexts withheld;
    private final TextGuard guard;

    /** Each side comes once, however many tags lead to it. Sides never written to are left out. */
    public Mono<Selection> select(Call call, List<String> tags, MetadataFilter filter) {
        SideScope.Split split = SideScope.split(guard.filter(call, filter));
        List<Mono<List<Pools.Reach>>> byTag = new ArrayList<>();
        tags.forEach(tag -> byTag.add(pools.forReading(call.caller(), call.policy(), guard.name(tag), split.scope())));
        return CachedLookups.joined(byTag)
                .flatMap(reaches -> {
                    Set<PoolSide> seen = new HashSet<>();
                    List<Mono<List<ReadGrant>>> views = new ArrayList<>();
                    for (Pools.Reach reach : reaches) {
                        PoolSide side = reach.side();
                        call.audit().resolved(reach.resolution(), reach.shared(), side);
                        if (side != null && seen.add(side)) {
                            views.add(view(side, reach.resolution().tag()).map(List::of));
                        }
                    }
                    return CachedLookups.joined(views);
                })
                .map(views -> new Selection(views, split.rest()));
    }

    /** The side of something that was named by id. Empty when it is not the caller's to read. */
    public Mono<ReadGrant> byId(Call call, long sideId, String tag) {
        return pools.readable(call.caller(), sideId)
                .doOnNext(call.audit()::reached)
                .flatMap(side -> view(side, tag));
    }

    /**
     * Reads all at once. When some fail, the rest are the answer, marked partial. When all fail, so does the call:
     * an outage must never look like having no memories.
     */
    public static <S, T> Mono<List<T>> gather(Call call, List<S> sources, Function<S, Mono<T>> read) {
        if (sources.size() == 1) {
            return Mono.defer(() -> read.apply(sources.get(0)))
                    .map(List::of)
                    .defaultIfEmpty(List.of())
                    .flatMap(call::toShow);
        }
        var failure = new AtomicReference<Problem>();
        return Flux.fromIterable(sources)
                .flatMapSequential(source -> Mono.defer(() -> read.apply(source))
                        .onErrorResume(Problem.class, problem -> {
                            failure.compareAndSet(null, problem);
                            return Mono.empty();
                        }))
                .collectList()
                .flatMap(results -> {
                    Problem problem = failure.get();
                    if (problem != null && results.isEmpty()) {
                        return Mono.error(problem);
                    }
                    if (problem != null) {
                        call.audit().markPartial();
                    }
                    return call.toShow(results);
                });
    }

    private Mono<ReadGrant> view(PoolSide side, String tag) {
        return withheld.of(side).map(hidden -> new ReadGrant(side, tag, hidden));
    }
}
