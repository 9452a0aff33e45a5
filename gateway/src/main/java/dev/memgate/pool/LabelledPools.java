package dev.memgate.pool;

import dev.memgate.identity.Caller;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Role;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** For the admin UI, where a member names a pool of their team by its label and not through a tag. */
@Component
@RequiredArgsConstructor
public class LabelledPools {

    private final SideTable sides;
    private final AdoptionTable adoptions;
    private final StoreNames stores;

    /** The shared side, if it has been written to, and those that the pool has adopted. */
    public Flux<PoolSide> forReading(Caller caller, String label) {
        return sides.find(sharedSide(caller, label))
                .concatWith(adoptions
                        .activeAt(sharedSide(caller, label))
                        .flatMapIterable(all -> all)
                        .map(Adoption::side));
    }

    /** The shared side, made if this is its first write. */
    public Mono<WriteGrant> forWriting(Caller caller, Policy policy, String label) {
        if (caller.role() == Role.READER) {
            return Mono.error(Problem.of(CallError.FORBIDDEN, "A reader cannot write to a shared pool."));
        }
        if (SharedPool.of(policy, label).former()) {
            return Mono.error(
                    Problem.of(CallError.CONFLICT, "No tag writes to that pool, so it takes no new memories."));
        }
        return sides.findOrMake(sharedSide(caller, label), caller.teamName(), stores.forNewPool(policy.store()))
                .map(WriteGrant::new);
    }

    private static SideTable.Address sharedSide(Caller caller, String label) {
        return new SideTable.Address(caller.teamId(), new PoolName(null, label), null);
    }
}
