package dev.memgate.access;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import lombok.RequiredArgsConstructor;

/** What {@link AccessRules} answer: a grant, or the reason for a refusal. */
@RequiredArgsConstructor
public enum Verdict {
    GRANTED(CallError.INTERNAL, "Nothing was refused."),
    /** Another team's side or another member's. The caller is told no more than if it were not there. */
    HIDDEN(CallError.NOT_FOUND, "Document not found."),
    NOT_THE_AUTHOR(CallError.FORBIDDEN, "In a shared pool, members change what they wrote and owners the rest."),
    READER(CallError.FORBIDDEN, "A reader cannot write to a shared pool."),
    SUBSCRIBED(
            CallError.FORBIDDEN, "That is another team's note, which your team can only read. Flag it for its owners."),
    ANOTHER_TEAMS_HISTORY(
            CallError.FORBIDDEN, "That is another team's note, whose earlier versions stay with that team."),
    STANDING_NOTE(CallError.FORBIDDEN, "Only an owner may make or change a standing note."),
    NOT_A_NOTE(CallError.CONFLICT, "That is a transcript. Save what should last of it as a note."),
    NEEDS_REVIEW(
            CallError.CONFLICT,
            "In this pool an owner reviews each change. Send the note's whole new text, or flag it."),
    ADOPTED(CallError.CONFLICT, "This was adopted, so it can be deleted but not changed. Save it anew."),

    PRIVATE_POOL(CallError.CONFLICT, "This pool is private."),
    TEAM_IN_DOUBT(
            CallError.CONFLICT, "This request names repositories of several teams, so some of its notes stay private."),
    BEGAN_IN_PRIVATE(
            CallError.CONFLICT,
            "This is shared, and you have kept text private under its custom id. Save the new text as a new document."),
    PRIVATE_TRANSCRIPT(
            CallError.CONFLICT,
            "This is in a shared pool, and your team's transcripts are private. Save the new text as a new document."),
    MARKED_PERSONAL(
            CallError.CONFLICT,
            "This is in a shared pool, and that metadata marks the change as private. Save it as a new document."),

    NEEDS_PRIVATE_LOOK(
            CallError.FORBIDDEN, "That is private. Only an admin can read it, with a reason that its author is shown."),
    PRIVATE_PURGE(CallError.FORBIDDEN, "Nothing was purged: some of those are private, which only an admin may purge."),
    NOT_KEPT(CallError.CONFLICT, "Your team keeps no transcripts, so nothing was changed."),
    UNDER_HOLD(
            CallError.CONFLICT,
            "A legal hold covers that, so nothing was deleted. A quarantine or a suspension still works."),
    ADMINS_QUARANTINE(CallError.FORBIDDEN, "An admin imposed that quarantine, so only an admin may lift it.");

    private final CallError error;
    private final String message;

    public boolean isGranted() {
        return this == GRANTED;
    }

    public Problem toProblem() {
        return Problem.of(error, message);
    }

    /** Throws the refusal, if this is one. */
    public void require() {
        if (!isGranted()) {
            throw toProblem();
        }
    }
}
