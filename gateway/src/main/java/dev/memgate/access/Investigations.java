package dev.memgate.access;

import dev.memgate.audit.AuditLog;
import dev.memgate.audit.StatedReason;
import dev.memgate.guard.LeakedValue;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolSide;
import java.util.List;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Opens sides to investigators. This is the one way into another member's private side, and it tells that member. */
@Component
@RequiredArgsConstructor
public class Investigations {

    private final Policies policies;
    private final PrivateLooks looks;
    private final AuditLog audit;

    /** Runs the work, and commits the event that lists what it was shown before the result is passed on. */
    public <T> Mono<T> run(Investigator by, String action, Function<Investigation, Mono<T>> work) {
        return begin(by, action)
                .flatMap(investigation -> work.apply(investigation)
                        .delayUntil(result -> audit.record(investigation.audit().success())));
    }

    /** Fails if one of the sides is private. */
    public List<ReadGrant> openShared(Investigation investigation, List<PoolSide> sides) {
        return sides.stream()
                .map(side -> ReadGrant.of(investigation, side, false))
                .toList();
    }

    /** Gives the grants only once the look is on the record of each member whose private side is among these. */
    public Mono<List<ReadGrant>> lookInto(
            Investigation investigation, List<PoolSide> sides, PrivateLooks.Purpose purpose) {
        return Mono.fromSupplier(() -> sides.stream()
                        .map(side -> ReadGrant.of(investigation, side, true))
                        .toList())
                .delayUntil(grants -> looks.tell(investigation.by(), sides, purpose));
    }

    /** For a sweep, which is shown no text and so has no event of this kind. */
    public Mono<LeakSearch> searchFor(LeakedValue value, Investigator by, List<PoolSide> sides, StatedReason reason) {
        return begin(by, "sweep.start")
                .flatMap(investigation ->
                        lookInto(investigation, sides, new PrivateLooks.Purpose(PrivateLooks.Kind.SWEEP, null, reason)))
                .map(grants -> new LeakSearch(value, grants));
    }

    private Mono<Investigation> begin(Investigator by, String action) {
        return policies.of(by.team().id()).map(policy -> new Investigation(by, action, policy));
    }
}
