package dev.memgate.store.supermemory;

/** One configured upstream, checked. The URL has no trailing slash. */
record UpstreamEndpoint(String name, String url, String key, int requestsPerMinute) {

    @Override
    public String toString() {
        return name + " at " + url;
    }
}
