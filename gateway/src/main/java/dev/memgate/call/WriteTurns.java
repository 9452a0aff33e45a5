package dev.memgate.call;

import dev.memgate.database.DatabaseSettings;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.pool.Pool;
import reactor.pool.PoolAcquireTimeoutException;
import reactor.pool.PoolBuilder;
import reactor.pool.PooledRef;

/** Lets one team's changes hold only some of the database's connections and of a group, so that a burst of them delays nobody else. */
@Component
class WriteTurns {

    private static final int SHARE_OF_CONNECTIONS = 3;
    private static final int PLACES_IN_GROUPS = 32;

    /** Long, because a capture that waits is stored even after its hook has left, and one that is refused is lost. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final int turns;
    private final Map<UUID, Pool<Object>> connectionsByTeam = new ConcurrentHashMap<>();
    private final Map<UUID, Pool<Object>> placesByTeam = new ConcurrentHashMap<>();

    WriteTurns(DatabaseSettings database) {
        this.turns = Math.max(1, database.connections() / SHARE_OF_CONNECTIONS);
    }

    <T> Mono<T> take(UUID teamId, Mono<T> transaction) {
        return within(connectionsByTeam, turns, teamId, transaction);
    }

    <T> Mono<T> takePlaceInGroup(UUID teamId, Mono<T> group) {
        return within(placesByTeam, PLACES_IN_GROUPS, teamId, group);
    }

    private static <T> Mono<T> within(Map<UUID, Pool<Object>> byTeam, int most, UUID teamId, Mono<T> work) {
        Pool<Object> pool = byTeam.computeIfAbsent(
                teamId,
                team -> PoolBuilder.from(Mono.fromSupplier(Object::new))
                        .sizeBetween(0, most)
                        .buildPool());
        Mono<PooledRef<Object>> turn = pool.acquire(PATIENCE)
                .onErrorMap(
                        PoolAcquireTimeoutException.class,
                        late -> Problem.of(
                                CallError.BUSY, "Nothing was stored: too many of the team's changes are waiting."));
        return Mono.usingWhen(turn, held -> work, PooledRef::release);
    }
}
