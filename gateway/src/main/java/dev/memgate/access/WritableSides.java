package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Finds the side that a write goes to, and notes it for the audit. */
@Component
@RequiredArgsConstructor
public class WritableSides {

    private final Pools pools;
    private final VisibleDocuments documents;

    public Mono<WriteGrant> of(Call call, WriteDraft draft) {
        return pools.forWriting(call.caller(), call.policy(), draft).flatMap(placement -> {
            PoolSide side = placement.grant().side();
            Mono<WriteGrant> kept = side.isShared() && draft.cumulative() ? begunInPrivate(call, draft) : Mono.empty();
            return kept.switchIfEmpty(Mono.fromSupplier(() -> {
                call.audit().resolved(placement.resolution(), side.isShared(), side);
                return placement.grant();
            }));
        });
    }

    /** Such a client sends every earlier turn again, and a new policy, pin or role must not publish those. */
    private Mono<WriteGrant> begunInPrivate(Call call, WriteDraft draft) {
        UUID member = call.caller().memberId();
        return Mono.justOrEmpty(draft.customId())
                .flatMapMany(id -> documents.named(call.caller(), List.of(id)))
                .filter(document ->
                        document.memberId().equals(member) && document.tag().equals(draft.tag()))
                .concatMap(document -> pools.readable(call.caller(), document.sideId()))
                .filter(side -> !side.isShared())
                .next()
                .doOnNext(call.audit()::reached)
                .flatMap(side -> Mono.justOrEmpty(pools.forChanging(call.caller(), side, member)));
    }
}
