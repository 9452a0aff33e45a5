package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.ledger.CustomIdHistory;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.EarlierDocument;
import dev.memgate.ledger.NoteState;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Makes the {@link WriteGrant} for each change to what is already stored: it gathers the facts, and asks {@link AccessRules}. */
@Component
@RequiredArgsConstructor
public class ChangeGrants {

    private final Pools pools;
    private final CustomIdHistory history;

    /** The right to delete or forget what this author wrote on the side, if the caller has it. */
    public static Optional<WriteGrant> forRemoving(Call call, PoolSide side, @Nullable UUID author) {
        return AccessRules.remove(call.caller(), side, author).isGranted()
                ? Optional.of(new WriteGrant(side))
                : Optional.empty();
    }

    /**
     * The right to patch a document. Its author's new text is more of that document, though the patch need not say so. Where
     * new text needs review, the grant is for the caller's review side.
     */
    public Mono<WriteGrant> forPatching(Call call, FoundDocument document, WriteDraft change) {
        DocumentEntry entry = document.entry();
        PoolSide side = document.grant().side();
        boolean continued = side.visibility() != Visibility.PRIVATE
                && !change.content().isEmpty()
                && entry.memberId().equals(call.caller().memberId());
        var itself = new EarlierDocument("", side.id(), true, entry.tag(), entry.kind(), false);
        Mono<List<EarlierDocument>> earlier = !continued
                ? Mono.just(List.of())
                : history.under(
                                entry.memberId(),
                                Stream.ofNullable(entry.customId()).toList())
                        .map(others -> Stream.concat(Stream.of(itself), others.stream())
                                .toList());
        return earlier.map(known -> AccessRules.rewrite(
                        call.caller(), call.policy(), side, entry.memberId(), AccessRules.factsOf(change, known)))
                .flatMap(verdict -> change.content().isEmpty()
                        ? Mono.just(granted(verdict, side))
                        : grantedOrInReview(call, document, verdict));
    }

    /** The right to put new text in the place of a memory. */
    public static WriteGrant forCorrecting(Call call, GuardedPassage memory, WriteDraft successor) {
        return granted(
                AccessRules.rewrite(
                        call.caller(),
                        call.policy(),
                        memory.side(),
                        memory.author(),
                        AccessRules.factsOf(successor, List.of())),
                memory.side());
    }

    /** The right to edit, restore or supersede a note. Where that needs review, the grant is for the caller's review side. */
    public Mono<WriteGrant> forRevising(Call call, FoundDocument note, NoteState state) {
        return Mono.defer(() -> grantedOrInReview(call, note, revise(call, note, state)));
    }

    public static boolean mayRevise(Call call, FoundDocument note, NoteState state) {
        return List.of(Verdict.GRANTED, Verdict.NEEDS_REVIEW).contains(revise(call, note, state));
    }

    public static WriteGrant forStanding(Call call, PoolSide side) {
        return granted(AccessRules.markStanding(call.caller(), side), side);
    }

    /** The right to put a note that waits for review on its pool's shared side. */
    public Mono<WriteGrant> forApproving(Call call, FoundDocument waiting) {
        PoolSide side = waiting.grant().side();
        AccessRules.review(call.caller(), side).require();
        return pools.findOrMake(call.caller(), call.policy(), PoolName.shared(side.sharedPool()), true)
                .doOnNext(call.audit()::reached)
                .map(WriteGrant::new);
    }

    public static WriteGrant forPurging(Investigator by, PoolSide side) {
        return granted(AccessRules.purge(by, side), side);
    }

    /** For the gateway's own work, which removes or relabels parts and adds no text. */
    public Mono<WriteGrant> forUpkeep(long sideId) {
        return pools.find(sideId).map(WriteGrant::new);
    }

    private static Verdict revise(Call call, FoundDocument note, NoteState state) {
        return AccessRules.revise(
                call.caller(), call.policy(), note.grant().side(), note.entry().kind(), state.standing());
    }

    private Mono<WriteGrant> grantedOrInReview(Call call, FoundDocument document, Verdict verdict) {
        PoolSide side = document.grant().side();
        return verdict == Verdict.NEEDS_REVIEW
                ? pools.findOrMakeReview(call.caller(), side.pool())
                        .doOnNext(call.audit()::reached)
                        .map(WriteGrant::new)
                : Mono.just(granted(document.grant().isSubscribed() ? Verdict.SUBSCRIBED : verdict, side));
    }

    private static WriteGrant granted(Verdict verdict, PoolSide side) {
        verdict.require();
        return new WriteGrant(side);
    }
}
