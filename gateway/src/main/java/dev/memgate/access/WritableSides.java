package dev.memgate.access;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.Call;
import dev.memgate.identity.Caller;
import dev.memgate.ledger.CustomIdHistory;
import dev.memgate.ledger.EarlierDocument;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.NoteOutlook;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.TagResolution;
import dev.memgate.pool.WriteGrant;
import dev.memgate.team.NameRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes the {@link WriteGrant} for each new write: it gathers the facts, and asks {@link AccessRules}. */
@Component
@RequiredArgsConstructor
public class WritableSides {

    /** Private text has been stored under a custom id since a write with that id was given a shared side. */
    public static final class PlacementOutdated extends RuntimeException {
        private static final long serialVersionUID = 1L;

        PlacementOutdated() {
            super(null, null, false, false);
        }
    }

    /** A write with the pools that its tag leads to. It goes to the first. */
    private record Resolved(
            WriteDraft draft, List<TagResolution> resolutions, RepositoryTeams.Destination destination) {
        TagResolution first() {
            return resolutions.get(0);
        }
    }

    private final Pools pools;
    private final RepositoryTeams teams;
    private final CustomIdHistory history;

    /**
     * Gives each write its side, in their order. What may not be shared goes to the caller's private side, except that a
     * reader's note is refused.
     *
     * @param beganInPrivate whether the caller has said that the writes come from a private side
     */
    public Mono<List<WriteGrant>> place(Call call, List<WriteDraft> drafts, boolean beganInPrivate) {
        return Flux.fromIterable(drafts)
                .concatMap(draft -> resolve(call, draft))
                .collectList()
                .flatMap(writes -> {
                    // A write that is private on its face needs no history, and nearly all captures are such.
                    boolean doubtful = writes.stream().anyMatch(write -> needsHistory(call, write));
                    return earlier(call, doubtful ? drafts : List.of())
                            .flatMapMany(earlier -> Flux.fromIterable(writes)
                                    .concatMap(write -> place(call, write, earlier, beganInPrivate)))
                            .collectList();
                });
    }

    /**
     * Fails with {@link PlacementOutdated} if one of these writes, which were given a shared side, now turns out to have begun
     * in private. Call it in their transaction, once their custom ids are locked, so that nothing can slip in between.
     */
    public Mono<Void> confirmShared(Call call, List<WriteDraft> drafts) {
        return earlier(call, drafts)
                .filter(earlier ->
                        drafts.stream().anyMatch(draft -> facts(draft, earlier).beganInPrivate()))
                .flatMap(outdated -> Mono.error(new PlacementOutdated()));
    }

    /** For a note that a person adds to a shared pool by its label. */
    public Mono<WriteGrant> inSharedPool(Call call, String label, WriteDraft note) {
        return Mono.defer(() -> {
            return sideFor(call, PoolName.shared(label), intoPool(call, label, note))
                    .doOnNext(call.audit()::reached)
                    .map(WriteGrant::new);
        });
    }

    /** Who could read each of these writes, without making any. It fails where {@link #place} would. */
    public Mono<List<Visibility>> outlook(Call call, List<WriteDraft> drafts) {
        return earlier(call, drafts)
                .flatMapMany(earlier -> Flux.fromIterable(drafts)
                        .concatMap(draft -> resolve(call, draft))
                        .map(write -> share(call, write, earlier)))
                .flatMap(verdict -> verdict == Verdict.READER
                        ? Mono.<Visibility>error(verdict.toProblem())
                        : Mono.just(visibility(verdict)))
                .collectList();
    }

    /** What would become of a note under the tag, without writing one. */
    public Mono<NoteOutlook> outlook(Call call, String tag) {
        return resolve(call, WriteDraft.text(tag, null, "", Metadata.EMPTY, IngestOptions.NONE))
                .map(write -> {
                    Verdict verdict = share(call, write, List.of());
                    return new NoteOutlook(write.first(), visibility(verdict), whyPrivate(write, verdict));
                });
    }

    /** The same for a pool that is named by its label. It fails where {@link #inSharedPool} would. */
    public Mono<NoteOutlook> outlookInPool(Call call, String label) {
        return Mono.fromSupplier(() ->
                        intoPool(call, label, WriteDraft.text(label, null, "", Metadata.EMPTY, IngestOptions.NONE)))
                .map(verdict -> new NoteOutlook(
                        new TagResolution(label, 0, PoolName.shared(label)), visibility(verdict), null));
    }

    private static Visibility visibility(Verdict verdict) {
        return verdict.isGranted()
                ? Visibility.TEAM
                : verdict == Verdict.NEEDS_REVIEW ? Visibility.REVIEW : Visibility.PRIVATE;
    }

    /** Throws unless the note is granted or needs review. */
    private static Verdict intoPool(Call call, String label, WriteDraft note) {
        Verdict verdict = AccessRules.share(
                call.caller().role(), call.policy(), PoolName.shared(label), true, facts(note, List.of()));
        if (visibility(verdict) == Visibility.PRIVATE) {
            throw verdict.toProblem();
        }
        if (SharedPool.of(call.policy(), label).former()) {
            throw Problem.of(CallError.CONFLICT, "No tag writes to that pool, so it takes no new memories.");
        }
        return verdict;
    }

    private Mono<PoolSide> sideFor(Call call, PoolName pool, Verdict verdict) {
        return verdict == Verdict.NEEDS_REVIEW
                ? pools.findOrMakeReview(call.caller(), pool.label())
                : pools.findOrMake(call.caller(), call.policy(), pool, verdict.isGranted());
    }

    private static boolean needsHistory(Call call, Resolved write) {
        Verdict onItsFace = share(call, write, List.of());
        return write.draft().customId() != null
                && List.of(Verdict.GRANTED, Verdict.READER, Verdict.NEEDS_REVIEW)
                        .contains(onItsFace);
    }

    private static Verdict share(Call call, Resolved write, List<EarlierDocument> earlier) {
        boolean inItsTeam = write.destination().doubt() == null
                && write.destination().teamId().equals(call.caller().teamId());
        return AccessRules.share(
                call.caller().role(), call.policy(), write.first().pool(), inItsTeam, facts(write.draft(), earlier));
    }

    /** Null unless a note that its author would expect to be shared is kept private for its repository's sake. */
    private static @Nullable String whyPrivate(Resolved write, Verdict verdict) {
        String doubt = write.destination().doubt();
        if (verdict == Verdict.TEAM_IN_DOUBT) {
            return requireNonNullElse(doubt, verdict.toProblem().message());
        }
        return verdict == Verdict.PRIVATE_POOL && write.draft().kind() == WriteKind.NOTE ? doubt : null;
    }

    private Mono<Resolved> resolve(Call call, WriteDraft draft) {
        return pools.resolve(call.caller(), call.policy(), draft.tag())
                .zipWhen(
                        found -> teams.of(call.caller(), draft.tag()),
                        (found, destination) -> new Resolved(draft, found, destination));
    }

    /** Adds the write to the earlier documents, so that the rest of its batch is judged as if it had been stored. */
    private Mono<WriteGrant> place(Call call, Resolved write, List<EarlierDocument> earlier, boolean beganInPrivate) {
        Verdict verdict = beganInPrivate ? Verdict.BEGAN_IN_PRIVATE : share(call, write, earlier);
        if (verdict == Verdict.READER) {
            return Mono.error(verdict.toProblem());
        }
        WriteDraft draft = write.draft();
        String customId = draft.customId();
        return (verdict == Verdict.BEGAN_IN_PRIVATE ? whereItBegan(call, write, earlier) : Mono.<PoolSide>empty())
                .switchIfEmpty(Mono.defer(() -> sideFor(call, write.first().pool(), verdict)
                        .doOnNext(side -> call.audit().resolved(write.first(), side.isShared(), side))))
                .map(side -> {
                    if (customId != null) {
                        earlier.add(new EarlierDocument(
                                customId,
                                side.id(),
                                side.visibility() != Visibility.PRIVATE,
                                draft.tag(),
                                draft.kind(),
                                false));
                    }
                    String whyPrivate = whyPrivate(write, verdict);
                    if (whyPrivate != null) {
                        call.audit()
                                .count(
                                        "keptPrivate."
                                                + NameRules.of(
                                                        write.destination().verdict()),
                                        1);
                    }
                    return new WriteGrant(side, whyPrivate);
                });
    }

    /** The caller's private side that holds the write's document, if the tag still leads there. */
    private Mono<PoolSide> whereItBegan(Call call, Resolved write, List<EarlierDocument> earlier) {
        Caller caller = call.caller();
        List<Long> sides = under(write.draft(), earlier).stream()
                .map(EarlierDocument::sideId)
                .toList();
        return Flux.fromIterable(write.resolutions())
                .concatMap(resolution -> pools.sidesOf(caller.teamId(), resolution.pool(), caller.memberId()))
                .flatMapIterable(all -> all)
                .filter(side -> sides.contains(side.id()))
                .next()
                .doOnNext(call.audit()::reached);
    }

    private Mono<List<EarlierDocument>> earlier(Call call, List<WriteDraft> drafts) {
        List<String> customIds = drafts.stream()
                .flatMap(draft -> Stream.ofNullable(draft.customId()))
                .toList();
        return history.under(call.caller().memberId(), customIds).map(ArrayList::new);
    }

    private static AccessRules.WriteFacts facts(WriteDraft draft, List<EarlierDocument> earlier) {
        return AccessRules.factsOf(draft, under(draft, earlier));
    }

    private static List<EarlierDocument> under(WriteDraft draft, List<EarlierDocument> earlier) {
        return earlier.stream()
                .filter(document -> document.customId().equals(draft.customId()))
                .toList();
    }
}
