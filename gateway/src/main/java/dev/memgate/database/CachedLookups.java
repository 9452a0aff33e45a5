package dev.memgate.database;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Helps with lookups that are on the path of every call, and are nearly always answered from memory. */
public final class CachedLookups {

    private CachedLookups() {}

    /** Makes the lookups together, and joins their lists in order. Usually there is one, which needs no merging. */
    public static <T> Mono<List<T>> joined(List<Mono<List<T>>> lookups) {
        return lookups.size() == 1
                ? lookups.get(0)
                : Flux.mergeSequential(lookups).<List<T>>collect(ArrayList::new, List::addAll);
    }

    /** The cache tidies up in the calling thread, which costs less than waking another to do it. */
    public static Caffeine<Object, Object> newCache() {
        return Caffeine.newBuilder().executor(Runnable::run);
    }
}
