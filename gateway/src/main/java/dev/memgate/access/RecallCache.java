package dev.memgate.access;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.call.Call;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.http.DetachedWork;
import dev.memgate.http.Timeouts;
import dev.memgate.limit.RecallSettings;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Spends few store calls. Identical requests in flight share one, a repeat is answered from memory until the side
 * changes, and an older answer stands in when the store cannot give a new one.
 *
 * <p>Answers are kept by side, as the store gave them. Who may read the side, and what must be left out of the answer,
 * is decided anew for every call.
 */
@Component
@RequiredArgsConstructor
class RecallCache {

    private static final int SHARE_OF_HEAP = 16;
    /** Most searches are prompts, which are never sent again. Keeping many would only lengthen the collector's pauses. */
    private static final int SEARCHES_SHARE_OF_HEAP = 256;

    private static final int ENTRY_OVERHEAD = 500;

    /** In characters: its ids, its times and the objects that hold it. */
    private static final int PASSAGE_OVERHEAD = 600;

    /** The team is the caller's, whose policy an answer's version goes by. */
    private record Key(long sideId, UUID teamId, Record request) {}

    private record Version(long side, long policy, Instant lastRemoval) {}

    private record Flight(Key key, Version version) {}

    private record Kept(Object value, Version version, Instant askedAt, int bytes) {
        Kept newer(Kept other) {
            return other.askedAt.isBefore(askedAt) ? this : other;
        }
    }

    private record Lookup(String team, String result) {}

    private final Map<Lookup, Counter> counters = new ConcurrentHashMap<>();
    private final ChangeFeed feed;
    private final RecallSettings settings;
    private final MeterRegistry meters;
    private final Clock clock;
    private final Map<Flight, CompletableFuture<Kept>> flights = new ConcurrentHashMap<>();
    private final Cache<Key, Kept> searches = holding(SEARCHES_SHARE_OF_HEAP);
    private final Cache<Key, Kept> others = holding(SHARE_OF_HEAP);

    /**
     * @param lastRemoval no answer from before it is used, even in an outage
     * @param request says all that the answer depends on; equal requests have answers of one type
     * @param fetch must give a value
     */
    @SuppressWarnings("unchecked")
    <T> Mono<T> get(Call call, PoolSide side, Instant lastRemoval, Record request, Mono<T> fetch) {
        return lookUp(call, side, lastRemoval, request, fetch).map(kept -> {
            call.gathered(kept.bytes());
            return (T) kept.value();
        });
    }

    private <T> Mono<Kept> lookUp(Call call, PoolSide side, Instant lastRemoval, Record request, Mono<T> fetch) {
        var key = new Key(side.id(), call.caller().teamId(), request);
        var version =
                new Version(feed.version(ChangeTopic.SIDE_CONTENTS, key.sideId()), call.policyVersion(), lastRemoval);
        Kept kept = answersLike(key).getIfPresent(key);
        if (kept != null
                && kept.version().equals(version)
                && clock.instant().isBefore(kept.askedAt().plus(settings.cacheFor()))) {
            count(call, "hit");
            call.audit().read(side, true);
            return Mono.just(kept);
        }
        call.audit().beginWaitForStore();
        Mono<Kept> fresh = Mono.deferContextual(bill -> join(call, side, new Flight(key, version), fetch, bill));
        return Timeouts.after(call.timeLeft(), fresh, RecallCache::tooSlow)
                .doOnTerminate(call.audit()::endWaitForStore)
                .onErrorResume(Problem.class, problem -> {
                    boolean outage =
                            problem.error().status() == 503 || problem.error().status() == 429;
                    if (!outage || kept == null || !kept.version().lastRemoval().equals(version.lastRemoval())) {
                        return Mono.error(problem);
                    }
                    count(call, "stale");
                    call.audit().markStale();
                    return Mono.just(kept);
                });
    }

    /** The fetch outlives a caller who gives up, so its result is kept and its failure counts against the breaker. */
    private <T> Mono<Kept> join(Call call, PoolSide side, Flight flight, Mono<T> fetch, ContextView bill) {
        var mine = new CompletableFuture<Kept>();
        CompletableFuture<Kept> theirs = flights.putIfAbsent(flight, mine);
        count(call, theirs == null ? "miss" : "shared");
        call.audit().read(side, theirs != null);
        if (theirs != null) {
            // Whoever asked first pays, and a refusal of their bill says nothing about this caller's.
            return DetachedWork.outcomeOf(theirs)
                    .onErrorResume(RecallCache::isUnaffordable, refused -> join(call, side, flight, fetch, bill));
        }
        Instant askedAt = clock.instant();
        var unused = DetachedWork.start(fetch, bill)
                .thenApply(value -> keep(flight, requireNonNull(value), askedAt))
                .whenComplete((kept, failure) -> {
                    flights.remove(flight);
                    if (failure == null) {
                        mine.complete(kept);
                    } else {
                        mine.completeExceptionally(failure);
                    }
                });
        return DetachedWork.outcomeOf(mine);
    }

    private Kept keep(Flight flight, Object value, Instant askedAt) {
        var kept = new Kept(value, flight.version(), askedAt, size(flight.key(), value));
        answersLike(flight.key()).asMap().merge(flight.key(), kept, Kept::newer);
        return kept;
    }

    private Cache<Key, Kept> answersLike(Key key) {
        return key.request() instanceof SearchRequest ? searches : others;
    }

    private static Cache<Key, Kept> holding(int shareOfHeap) {
        return CachedLookups.newCache()
                .expireAfterWrite(Duration.ofHours(24))
                .maximumWeight(Runtime.getRuntime().maxMemory() / shareOfHeap)
                .<Key, Kept>weigher((key, kept) -> kept.bytes())
                .build();
    }

    private static boolean isUnaffordable(Throwable failure) {
        return failure instanceof Problem problem
                && List.of(CallError.BUSY, CallError.TOO_LARGE, CallError.UPSTREAM_BUDGET_SPENT)
                        .contains(problem.error());
    }

    /** Requests and answers are records of text, so their printed length is a fair measure. Hits are too common to print. */
    private static int size(Key key, Object value) {
        long characters =
                key.request() instanceof SearchRequest search && search.filter().equals(MetadataFilter.NONE)
                        ? search.query().length()
                        : key.toString().length();
        if (value instanceof List<?> items) {
            for (Object item : items) {
                characters += item instanceof SearchHit hit
                        ? length(hit.passage())
                        : String.valueOf(item).length();
            }
        } else {
            characters += value.toString().length();
        }
        return (int) Math.min(Integer.MAX_VALUE, ENTRY_OVERHEAD + Character.BYTES * characters);
    }

    private static long length(Passage passage) {
        long length =
                PASSAGE_OVERHEAD + passage.text().length() + passage.metadata().length();
        Passage.Source source = passage.source();
        if (source != null) {
            length += source.metadata().length()
                    + String.valueOf(source.title()).length()
                    + String.valueOf(source.summary()).length();
        }
        for (Passage.Related related : passage.related()) {
            length += length(related.memory());
        }
        return length;
    }

    private static Problem tooSlow() {
        return Problem.of(CallError.UPSTREAM_UNAVAILABLE, "The memory store did not answer in time.");
    }

    private void count(Call call, String result) {
        counters.computeIfAbsent(
                        new Lookup(call.caller().teamName(), result),
                        lookup -> meters.counter("memgate.cache.lookups", "team", lookup.team(), "result", result))
                .increment();
    }
}
