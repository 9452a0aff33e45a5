package dev.memgate.store.supermemory;

import org.jspecify.annotations.Nullable;

/** One configured upstream, checked. The URL has no trailing slash, and the key is the one that it started with. */
record UpstreamEndpoint(
        String name, String url, String key, @Nullable String keyFile, int requestsPerMinute) {

    @Override
    public String toString() {
        return name + " at " + url;
    }
}
