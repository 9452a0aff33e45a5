package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.pool.Pools;
import dev.memgate.pool.Subscriptions;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Grants for the shared sides of the pools that a team subscribes to in other teams. */
@Component
@RequiredArgsConstructor
class SubscribedSides {

    private final Subscriptions subscriptions;
    private final Pools pools;

    /** One side of each pool, and so one upstream call: the namespaces that a pool has adopted are left out. */
    Mono<List<ReadGrant>> all(Call call) {
        return subscriptions
                .of(call.caller().teamId())
                .flatMap(all -> all.isEmpty()
                        ? Mono.just(List.of())
                        : Flux.fromIterable(all)
                                .concatMap(subscription -> pools.sidesOf(
                                                subscription.teamId(), subscription.poolName(), null)
                                        .flatMapIterable(sides -> sides)
                                        .filter(side -> !side.isAdopted())
                                        .flatMapIterable(side -> ReadGrant.of(call, side, subscription).stream()
                                                .toList()))
                                .collectList());
    }
}
