package dev.memgate.store;

import dev.memgate.pool.PoolSide;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

/** Finds the store that holds a side. If its upstream is no longer configured, each call to that store fails. */
@Component
@RequiredArgsConstructor
public final class Stores {

    private final @Qualifier("local") StoreReader localReader;
    private final @Qualifier("local") StoreWriter localWriter;
    private final @Qualifier("supermemory") StoreReader upstreamReader;
    private final @Qualifier("supermemory") StoreWriter upstreamWriter;
    private final @Qualifier("adopted") StoreReader adoptedReader;

    public StoreReader reader(PoolSide side) {
        if (side.isLocal()) {
            return localReader;
        }
        return side.isAdopted() ? adoptedReader : upstreamReader;
    }

    public StoreWriter writer(PoolSide side) {
        return side.isLocal() ? localWriter : upstreamWriter;
    }
}
