package dev.memgate.pool;

import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Opens any side, with no caller and no rule. For the incident flow alone, which checks the investigator's rights and
 * tells a member before it shows anything from their private sides.
 */
@Component
@RequiredArgsConstructor
public class IncidentSides {

    private final SideTable sides;

    /** Empty if there is no such side. */
    public Mono<PoolSide> find(long sideId) {
        return sides.find(sideId);
    }

    /** The team's shared sides, and all its members' private ones. */
    public Flux<PoolSide> ofTeam(UUID teamId) {
        return sides.ofTeam(teamId);
    }

    public WriteGrant forPurging(PoolSide side) {
        return new WriteGrant(side);
    }
}
