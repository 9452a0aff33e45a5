package dev.memgate.access;

import dev.memgate.identity.Caller;
import dev.memgate.ledger.EarlierDocument;
import dev.memgate.memory.SideScope;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Subscription;
import dev.memgate.team.Role;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Every decision on who may read, write or change which side. The rules take facts and do no I/O. The tables in
 * docs/security.md are their specification, and {@code AccessRulesTest} runs those tables.
 */
public final class AccessRules {

    private AccessRules() {}

    /**
     * A member reads the shared sides of the team that the call acts in, and their own private ones there and in their
     * token's home team. No role opens more.
     */
    static Verdict read(Caller caller, PoolSide side) {
        boolean own = caller.memberId().equals(side.memberId());
        boolean open = side.teamId().equals(caller.teamId())
                ? own || side.isShared()
                : own && side.teamId().equals(caller.homeTeamId());
        return open ? Verdict.GRANTED : Verdict.HIDDEN;
    }

    /** Another team's shared side is read, and never changed, under a subscription that both teams or an admin have agreed to. */
    static Verdict read(Subscription subscription, PoolSide side) {
        boolean ofThatPool = side.isShared()
                && side.teamId().equals(subscription.teamId())
                && side.pool().equals(subscription.poolName().label());
        return ofThatPool && isAgreed(subscription) && mayAsk(subscription.localOnly(), side)
                ? Verdict.GRANTED
                : Verdict.HIDDEN;
    }

    /** Publishing a pool gives out its notes as they stand, and not what its team has edited out or superseded. */
    static Verdict readEarlierText(boolean bySubscription) {
        return bySubscription ? Verdict.ANOTHER_TEAMS_HISTORY : Verdict.GRANTED;
    }

    /** Transcripts that were shared with one team go to no other, and a store's profile mixes them with the notes. */
    public static boolean isAgreed(Subscription subscription) {
        boolean offered = subscription.published() || subscription.byAdmin() || subscription.company();
        return offered && !subscription.transcripts() && !(subscription.localOnly() && subscription.upstream());
    }

    /** A recall sends its prompt to the store, so a team on the local store asks no other team's side outside it. */
    static boolean mayAsk(boolean localOnly, PoolSide anotherTeams) {
        return !localOnly || anotherTeams.isLocal();
    }

    /** A review side holds only what its member asked to share, so the team's owners may read it to decide. */
    static Verdict review(Caller caller, PoolSide side) {
        boolean theirs = side.teamId().equals(caller.teamId()) && caller.role() == Role.OWNER;
        return theirs && side.visibility() == Visibility.REVIEW ? Verdict.GRANTED : Verdict.HIDDEN;
    }

    /** Whose repository a tag is, for a person in several teams. An owner's pin alone never draws another team's writes. */
    static RepositoryVerdict follow(boolean tokenFollows, RepositoryFacts repository) {
        boolean chosenAway = repository.chosen() == RepositoryFacts.Chosen.ANOTHER;
        if (chosenAway && tokenFollows) {
            return RepositoryVerdict.FOLLOW;
        }
        if (repository.pinnedAtHome()
                || repository.chosen() == RepositoryFacts.Chosen.HOME
                || (!chosenAway && repository.claims() == 0)) {
            return RepositoryVerdict.HOME;
        }
        if (!tokenFollows) {
            return RepositoryVerdict.CANNOT_FOLLOW;
        }
        if (repository.claims() > 1) {
            return RepositoryVerdict.CONTESTED;
        }
        return repository.endorsed() ? RepositoryVerdict.FOLLOW : RepositoryVerdict.UNCONFIRMED;
    }

    /** An investigator reads the team's shared sides. A private one takes an admin, whose look its member is told of. */
    static Verdict read(Investigator by, PoolSide side, boolean asPrivateLook) {
        if (!side.teamId().equals(by.team().id())) {
            return Verdict.HIDDEN;
        }
        return side.isShared() || (by.admin() && asPrivateLook) ? Verdict.GRANTED : Verdict.NEEDS_PRIVATE_LOOK;
    }

    /**
     * Whether new text may go to the pool's shared side.
     *
     * @param inItsTeam whether the call acts in the team that the write's repository belongs to, beyond doubt
     */
    static Verdict share(Role role, Policy policy, PoolName pool, boolean inItsTeam, WriteFacts write) {
        if (!pool.isShared()) {
            return Verdict.PRIVATE_POOL;
        }
        if (write.beganInPrivate()) {
            return Verdict.BEGAN_IN_PRIVATE;
        }
        if (write.personal()) {
            return Verdict.MARKED_PERSONAL;
        }
        // A plugin would not send a refused capture again, so a reader's is kept where a reader may write. Nobody
        // reviews transcripts.
        boolean reviewed = role == Role.MEMBER && policy.reviews(pool.label());
        if (write.transcript() && (!policy.sharedCaptures() || role == Role.READER || reviewed)) {
            return Verdict.PRIVATE_TRANSCRIPT;
        }
        if (!inItsTeam) {
            return Verdict.TEAM_IN_DOUBT;
        }
        return role == Role.READER ? Verdict.READER : reviewed ? Verdict.NEEDS_REVIEW : Verdict.GRANTED;
    }

    /**
     * Gathers what {@link #share} goes by. All that is sent under a transcript's custom id is more of that transcript, and
     * once any of it was private, so is the rest: in any pool or team, and whatever was deleted since.
     *
     * @param earlier the author's other documents under the write's custom id
     */
    static WriteFacts factsOf(WriteDraft draft, List<EarlierDocument> earlier) {
        boolean marked = draft.kind() == WriteKind.TRANSCRIPT;
        boolean transcript = marked || earlier.stream().anyMatch(document -> document.kind() == WriteKind.TRANSCRIPT);
        boolean beganInPrivate = earlier.stream()
                .anyMatch(document -> !document.shared() && (transcript || continuesNote(draft, document)));
        // Plugins call every transcript personal, so the word counts only on a write with no other mark.
        return new WriteFacts(transcript, !marked && SideScope.isPersonal(draft.metadata()), beganInPrivate);
    }

    /** An author chooses to share a private note by marking it "project", or by deleting it and importing it again. */
    private static boolean continuesNote(WriteDraft draft, EarlierDocument note) {
        // The only notes that a client sends whole each time are imported or copied ones.
        return note.tag().equals(draft.tag())
                && (draft.cumulative() ? !note.deleted() : !SideScope.isProject(draft.metadata()));
    }

    /**
     * Whether the caller may delete or forget something that is already there.
     *
     * @param author null where the store does not say who wrote it
     */
    static Verdict remove(Caller caller, PoolSide side, @Nullable UUID author) {
        if (!read(caller, side).isGranted()) {
            return Verdict.HIDDEN;
        }
        boolean own = caller.role() == Role.MEMBER && caller.memberId().equals(author);
        return !side.isShared() || own || caller.role() == Role.OWNER ? Verdict.GRANTED : Verdict.NOT_THE_AUTHOR;
    }

    /** A change stays on its document's side, so where others can read that, it must be one that could be shared as a new write. */
    static Verdict rewrite(Caller caller, Policy policy, PoolSide side, @Nullable UUID author, WriteFacts change) {
        Verdict removal = remove(caller, side, author);
        if (!removal.isGranted()) {
            return removal;
        }
        if (side.isAdopted()) {
            return Verdict.ADOPTED;
        }
        if (side.visibility() == Visibility.PRIVATE) {
            return Verdict.GRANTED;
        }
        Verdict shared = share(caller.role(), policy, PoolName.shared(side.sharedPool()), true, change);
        return shared == Verdict.NEEDS_REVIEW && !side.isShared() ? Verdict.GRANTED : shared;
    }

    /** Editing, restoring or superseding a note loses nothing, since its text is kept. So a member may do it to a teammate's. */
    static Verdict revise(Caller caller, Policy policy, PoolSide side, WriteKind kind, boolean standing) {
        if (!read(caller, side).isGranted()) {
            return Verdict.HIDDEN;
        }
        if (side.isAdopted() || kind == WriteKind.TRANSCRIPT) {
            return side.isAdopted() ? Verdict.ADOPTED : Verdict.NOT_A_NOTE;
        }
        if (side.visibility() == Visibility.PRIVATE || caller.role() == Role.OWNER) {
            return Verdict.GRANTED;
        }
        if (caller.role() == Role.READER) {
            return Verdict.READER;
        }
        if (side.isShared() && policy.reviews(side.pool())) {
            return Verdict.NEEDS_REVIEW;
        }
        return standing ? Verdict.STANDING_NOTE : Verdict.GRANTED;
    }

    /** A standing note is in every session of everybody in the pool. */
    static Verdict markStanding(Caller caller, PoolSide side) {
        if (!side.isShared() || !side.teamId().equals(caller.teamId())) {
            return Verdict.PRIVATE_POOL;
        }
        return caller.role() == Role.OWNER ? Verdict.GRANTED : Verdict.STANDING_NOTE;
    }

    /** Guidance for extraction may apply to a whole namespace, so on a shared side only an owner may give it. */
    public static boolean maySteer(Role role, PoolSide side) {
        return side.visibility() == Visibility.PRIVATE || role == Role.OWNER;
    }

    static Verdict purge(Investigator by, PoolSide side) {
        if (!side.teamId().equals(by.team().id())) {
            return Verdict.HIDDEN;
        }
        return side.isShared() || by.admin() ? Verdict.GRANTED : Verdict.PRIVATE_PURGE;
    }

    /** Whether new text for a document is kept. All that is sent under a transcript's custom id is more of that transcript. */
    public static Verdict keep(Policy policy, WriteKind document, WriteKind write) {
        boolean transcript = document == WriteKind.TRANSCRIPT || write == WriteKind.TRANSCRIPT;
        return transcript && !policy.keeping().transcripts() ? Verdict.NOT_KEPT : Verdict.GRANTED;
    }

    /** A purge, an erasure and the discarding of a dead letter promise that text is gone. Under a legal hold no role may do them. */
    static Verdict destroy(boolean held) {
        return held ? Verdict.UNDER_HOLD : Verdict.GRANTED;
    }

    /** Text that only a hold has preserved is deleted for everybody but an admin, who needs the right to read its side too. */
    public static Verdict readPreserved(Investigator by) {
        return by.admin() ? Verdict.GRANTED : Verdict.HIDDEN;
    }

    public static Verdict liftQuarantine(Investigator by, boolean imposedByAdmin) {
        return by.admin() || !imposedByAdmin ? Verdict.GRANTED : Verdict.ADMINS_QUARANTINE;
    }

    /**
     * What decides a repository's team.
     *
     * @param chosen the team that the person has chosen for it
     * @param claims how many of the person's other teams have pinned it
     * @param endorsed whether an admin or the teams file made such a pin
     */
    record RepositoryFacts(Chosen chosen, boolean pinnedAtHome, int claims, boolean endorsed) {
        enum Chosen {
            NONE,
            HOME,
            ANOTHER
        }
    }

    /**
     * What decides whether a write may be shared.
     *
     * @param personal whether its author marked it as a personal note
     * @param beganInPrivate whether it continues or repeats text that its author had on a private side
     */
    record WriteFacts(boolean transcript, boolean personal, boolean beganInPrivate) {}
}
