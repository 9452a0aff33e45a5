package dev.memgate.store;

/** What a store still showed of some documents when it was read back after their deletion. */
public record Leftovers(long parts, long chunks, long memories) {

    public boolean none() {
        return parts + chunks + memories == 0;
    }
}
