package dev.memgate.pool;

import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Finds the side of a change whose grant was checked when it was queued. For the outbox alone. */
@Component
@RequiredArgsConstructor
public class DeliverySides {

    private final SideTable sides;

    public Mono<PoolSide> of(long sideId) {
        return sides.find(sideId).single();
    }
}
