package dev.memgate.store;

import dev.memgate.pool.PoolSide;
import dev.memgate.pool.StoreNames;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Finds the store that a pool was made on. */
@Component
public final class Stores implements StoreNames {

    private static final MissingStore MISSING = new MissingStore();

    private final Set<String> upstreams;
    private final Set<String> names;
    private final Supplier<StoreReader> localReader;
    private final Supplier<StoreWriter> localIntake;
    private final Supplier<StoreReader> upstreamReader;
    private final Supplier<StoreReader> adoptedReader;
    private final Supplier<StoreWriter> upstreamIntake;

    Stores(
            UpstreamNames upstreams,
            @Qualifier("local") ObjectProvider<StoreReader> localReader,
            @Qualifier("local") ObjectProvider<StoreWriter> localIntake,
            @Qualifier("supermemory") ObjectProvider<StoreReader> upstreamReader,
            @Qualifier("adopted") ObjectProvider<StoreReader> adoptedReader,
            @Qualifier("supermemory") ObjectProvider<StoreWriter> upstreamIntake) {
        this.upstreams = upstreams.values();
        var all = new TreeSet<>(this.upstreams);
        all.addAll(List.of(DEFAULT, LOCAL));
        this.names = Collections.unmodifiableSet(all);
        this.localReader = once(localReader, MISSING);
        this.localIntake = once(localIntake, MISSING);
        this.upstreamReader = once(upstreamReader, MISSING);
        this.adoptedReader = once(adoptedReader, MISSING);
        this.upstreamIntake = once(upstreamIntake, MISSING);
    }

    private static <T> Supplier<T> once(ObjectProvider<T> bean, T fallback) {
        return SingletonSupplier.of(() -> bean.getIfAvailable(() -> fallback))::obtain;
    }

    @Override
    public Set<String> names() {
        return names;
    }

    @Override
    public String forNewPool(String name) {
        return name.equals(DEFAULT) && !upstreams.contains(DEFAULT) ? LOCAL : name;
    }

    /** Never throws: if the side's store is no longer configured, each call on the result fails. */
    public StoreReader reader(PoolSide side) {
        if (side.store().equals(LOCAL)) {
            return localReader.get();
        }
        return upstreams.contains(side.store()) ? (side.isAdopted() ? adoptedReader : upstreamReader).get() : MISSING;
    }

    /** Never throws: if the side's store is no longer configured, each call on the result fails. */
    public StoreWriter intake(PoolSide side) {
        if (side.store().equals(LOCAL)) {
            return localIntake.get();
        }
        return upstreams.contains(side.store()) ? upstreamIntake.get() : MISSING;
    }
}
