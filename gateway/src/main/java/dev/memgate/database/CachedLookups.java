package dev.memgate.database;

import com.github.benmanes.caffeine.cache.Caffeine;

/** Helps with lookups that are on the path of every call, and are nearly always answered from memory. */
public final class CachedLookups {

    private CachedLookups() {}

    /** The cache tidies up in the calling thread, which costs less than waking another to do it. */
    public static Caffeine<Object, Object> newCache() {
        return Caffeine.newBuilder().executor(Runnable::run);
    }
}
