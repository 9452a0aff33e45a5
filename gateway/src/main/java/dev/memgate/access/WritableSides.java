package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.WriteThreads;
import dev.memgate.identity.Caller;
import dev.memgate.ledger.CustomIdHistory;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.EarlierDocument;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.TagResolution;
import dev.memgate.pool.WriteGrant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes every {@link WriteGrant}: it gathers the facts about a write or a change, and asks {@link AccessRules}. */
@Component
@RequiredArgsConstructor
public class WritableSides {

    /** A private transcript has been stored under a custom id since a write with that id was given a shared side. */
    public static final class PlacementOutdated extends RuntimeException {
        private static final long serialVersionUID = 1L;

        PlacementOutdated() {
            super(null, null, false, false);
        }
    }

    private final Pools pools;
    private final CustomIdHistory history;
    private final TextFingerprints fingerprints;

    /**
     * Gives each write its side, in their order. What may not be shared goes to the caller's private side, except that a
     * reader's note is refused.
     *
     * @param beganInPrivate whether the caller has said that the writes come from a private side
     */
    public Mono<List<WriteGrant>> place(Call call, List<WriteDraft> drafts, boolean beganInPrivate) {
        return Flux.fromIterable(drafts)
                .concatMap(draft -> pools.resolve(call.caller(), call.policy(), draft.tag()))
                .collectList()
                .flatMap(resolved -> {
                    // A write that is private on its face needs no history, and nearly all captures are such.
                    boolean settled = IntStream.range(0, drafts.size())
                            .noneMatch(i -> needsHistory(
                                    call, drafts.get(i), resolved.get(i).get(0).pool()));
                    return (settled ? Mono.just(new ArrayList<EarlierDocument>()) : earlier(call, drafts))
                            .flatMapMany(earlier -> Flux.range(0, drafts.size())
                                    .concatMap(
                                            i -> place(call, drafts.get(i), resolved.get(i), earlier, beganInPrivate)))
                            .collectList();
                });
    }

    /**
     * Asks the rules again for writes that were given a shared side. Call it in their transaction, once their custom ids
     * are locked, so that no private transcript can slip in between.
     */
    public Mono<Void> confirmShared(Call call, List<WriteDraft> drafts) {
        return earlier(call, drafts)
                .filter(earlier -> drafts.stream()
                        .anyMatch(
                                draft -> facts(draft, transcriptsAmong(earlier)).beganInPrivate()))
                .flatMap(outdated -> Mono.error(new PlacementOutdated()));
    }

    /** For a note that a person adds to a shared pool by its label. */
    public Mono<WriteGrant> inSharedPool(Call call, String label, WriteDraft note) {
        return Mono.defer(() -> {
            AccessRules.share(call.caller().role(), call.policy(), PoolName.shared(label), facts(note, List.of()))
                    .require();
            if (SharedPool.of(call.policy(), label).former()) {
                throw Problem.of(CallError.CONFLICT, "No tag writes to that pool, so it takes no new memories.");
            }
            return pools.findOrMake(call.caller(), call.policy(), PoolName.shared(label), true)
                    .doOnNext(call.audit()::reached)
                    .map(WriteGrant::new);
        });
    }

    /** The right to delete or forget what this author wrote on the side, if the caller has it. */
    public static Optional<WriteGrant> forRemoving(Call call, PoolSide side, @Nullable UUID author) {
        return AccessRules.remove(call.caller(), side, author).isGranted()
                ? Optional.of(new WriteGrant(side))
                : Optional.empty();
    }

    /** The right to patch a document. Its author's new text is more of that document, though the patch need not say so. */
    public Mono<WriteGrant> forPatching(Call call, FoundDocument document, WriteDraft change) {
        DocumentEntry entry = document.entry();
        PoolSide side = document.grant().side();
        if (!side.isShared()
                || change.content().isEmpty()
                || !entry.memberId().equals(call.caller().memberId())) {
            return Mono.fromSupplier(() -> forRewriting(call, side, entry.memberId(), facts(change, List.of())));
        }
        return history.under(
                        entry.memberId(), Stream.ofNullable(entry.customId()).toList())
                .map(ArrayList::new)
                .doOnNext(earlier ->
                        earlier.add(new EarlierDocument("", side.id(), true, entry.tag(), entry.kind(), 0, "")))
                .map(earlier -> forRewriting(
                        call,
                        side,
                        entry.memberId(),
                        AccessRules.factsOf(change, transcriptsAmong(earlier), other -> false)));
    }

    /** The right to put new text in the place of a memory. */
    public WriteGrant forCorrecting(Call call, GuardedPassage memory, WriteDraft successor) {
        return forRewriting(call, memory.side(), memory.author(), facts(successor, List.of()));
    }

    public static WriteGrant forPurging(Investigator by, PoolSide side) {
        AccessRules.purge(by, side).require();
        return new WriteGrant(side);
    }

    /** For the gateway's own work, which removes or relabels parts and adds no text. */
    public Mono<WriteGrant> forUpkeep(long sideId) {
        return pools.find(sideId).map(WriteGrant::new);
    }

    private static WriteGrant forRewriting(
            Call call, PoolSide side, @Nullable UUID author, AccessRules.WriteFacts change) {
        AccessRules.rewrite(call.caller(), call.policy(), side, author, change).require();
        return new WriteGrant(side);
    }

    private boolean needsHistory(Call call, WriteDraft draft, PoolName pool) {
        Verdict verdict = AccessRules.share(call.caller().role(), call.policy(), pool, facts(draft, List.of()));
        return draft.customId() != null && (verdict == Verdict.GRANTED || verdict == Verdict.READER);
    }

    /** Adds the write to the earlier documents, so that the rest of its batch is judged as if it had been stored. */
    private Mono<WriteGrant> place(
            Call call,
            WriteDraft draft,
            List<TagResolution> resolutions,
            List<EarlierDocument> earlier,
            boolean beganInPrivate) {
        TagResolution resolution = resolutions.get(0);
        Verdict verdict = beganInPrivate
                ? Verdict.BEGAN_IN_PRIVATE
                : AccessRules.share(call.caller().role(), call.policy(), resolution.pool(), facts(draft, earlier));
        if (verdict == Verdict.READER) {
            return Mono.error(verdict.toProblem());
        }
        Mono<PoolSide> side = Mono.defer(
                        () -> pools.findOrMake(call.caller(), call.policy(), resolution.pool(), verdict.isGranted()))
                .doOnNext(made -> call.audit().resolved(resolution, made.isShared(), made));
        return (verdict == Verdict.BEGAN_IN_PRIVATE
                        ? whereItBegan(call, draft, resolutions, earlier).switchIfEmpty(side)
                        : side)
                .doOnNext(chosen -> {
                    if (draft.customId() != null && draft.kind() == WriteKind.TRANSCRIPT) {
                        earlier.add(new EarlierDocument(
                                draft.customId(), chosen.id(), chosen.isShared(), draft.tag(), draft.kind(), 0, ""));
                    }
                })
                .map(WriteGrant::new);
    }

    /** The caller's private side that holds the write's document, if the tag still leads there. */
    private Mono<PoolSide> whereItBegan(
            Call call, WriteDraft draft, List<TagResolution> resolutions, List<EarlierDocument> earlier) {
        Caller caller = call.caller();
        return Flux.fromIterable(resolutions)
                .concatMap(resolution -> pools.sidesOf(caller.teamId(), resolution.pool(), caller.memberId()))
                .flatMapIterable(sides -> sides)
                .filter(side -> under(draft, earlier).stream().anyMatch(document -> document.sideId() == side.id()))
                .next()
                .doOnNext(call.audit()::reached);
    }

    private Mono<List<EarlierDocument>> earlier(Call call, List<WriteDraft> drafts) {
        return history.under(
                        call.caller().memberId(),
                        drafts.stream()
                                .flatMap(draft -> Stream.ofNullable(draft.customId()))
                                .toList())
                .<List<EarlierDocument>>map(ArrayList::new)
                .publishOn(WriteThreads.forBytes(drafts.stream()
                        .mapToLong(draft -> draft.content().length())
                        .sum()));
    }

    private AccessRules.WriteFacts facts(WriteDraft draft, List<EarlierDocument> earlier) {
        return AccessRules.factsOf(
                draft,
                under(draft, earlier),
                document ->
                        fingerprints.startsWith(draft.content(), document.lastLength(), document.lastFingerprint()));
    }

    private static List<EarlierDocument> under(WriteDraft draft, List<EarlierDocument> earlier) {
        return earlier.stream()
                .filter(document -> document.customId().equals(draft.customId()))
                .toList();
    }

    private static List<EarlierDocument> transcriptsAmong(List<EarlierDocument> earlier) {
        return earlier.stream()
                .filter(document -> document.kind() == WriteKind.TRANSCRIPT)
                .toList();
    }
}
