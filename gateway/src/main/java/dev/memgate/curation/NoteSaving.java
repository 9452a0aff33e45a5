package dev.memgate.curation;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.Verdict;
import dev.memgate.access.VersionKeeper;
import dev.memgate.access.WritableSides;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.capture.GrantedWrite;
import dev.memgate.capture.NoteWriter;
import dev.memgate.http.RequestBodies;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteStates;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.ledger.Reviews;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SideScope;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.NoteOutlook;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.WriteGrant;
import dev.memgate.recall.PoolBrowser;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Saves a note that a person or a model chose to save, in the place of another if they say so, and tells them of notes like it. */
@Component
@RequiredArgsConstructor
public class NoteSaving {

    /** Where a note is meant to go: under a tag, or into the shared pool that has a label. */
    public record Target(@Nullable String tag, @Nullable String pool) {

        String tagIn(Call call) {
            return tag != null ? tag : SharedPool.tagFor(call.policy(), requireNonNull(pool));
        }
    }

    /**
     * What is to be saved.
     *
     * @param supersedes a note whose place it takes. It then goes where that one is, whatever the target
     */
    public record Note(
            Target target,
            String text,
            Metadata metadata,
            @Nullable String supersedes,
            boolean standing) {}

    public record Saved(WriteAcknowledgement acknowledgement, List<SimilarNotes.Similar> similar) {}

    /** The text is exactly what would be stored, and the removals say what the guards took out. */
    public record Preview(
            String text, Map<String, Integer> removals, Visibility visibility, List<SimilarNotes.Similar> similar) {}

    private final Captures captures;
    private final TextGuard guard;
    private final WritableSides sides;
    private final DocumentFinder finder;
    private final NoteStates states;
    private final ChangeGrants grants;
    private final VersionKeeper keeper;
    private final NoteWriter writer;
    private final NoteEdits edits;
    private final NoteVersions versions;
    private final Reviews reviews;
    private final PoolBrowser browser;
    private final SimilarNotes similar;
    private final AuditedCommits commits;

    public Mono<Preview> preview(Call call, Target target, String text) {
        WriteDraft screened = guard.write(call, draft(call, new Note(target, text, Metadata.EMPTY, null, false)));
        Mono<NoteOutlook> outlook = target.pool() == null
                ? captures.outlook(call, target.tagIn(call))
                : sides.outlookInPool(call, target.pool());
        return outlook.flatMap(where -> similar.to(call, where, screened.content())
                .map(alike -> new Preview(screened.content(), screened.removals(), where.visibility(), alike)));
    }

    public Mono<Saved> save(Call call, Note note) {
        if (note.supersedes() != null) {
            return finder.ofAnyId(call, note.supersedes())
                    .flatMap(old -> inPlaceOf(call, note, old))
                    .map(saved -> new Saved(saved, List.of()));
        }
        String pool = note.target().pool();
        WriteDraft draft = draft(call, note);
        if (note.standing()) {
            Mono<WriteGrant> grant = pool != null
                    ? sides.inSharedPool(call, pool, draft)
                    : sides.place(call, List.of(draft), false).map(all -> all.get(0));
            return grant.flatMap(where -> standOnce(call, where, draft)).map(saved -> new Saved(saved, List.of()));
        }
        Mono<List<SimilarNotes.Similar>> alike = SideScope.isPersonal(note.metadata())
                ? Mono.just(List.of())
                : preview(call, note.target(), note.text()).map(Preview::similar);
        return alike.flatMap(found -> RequestBodies.parsing(
                        note.text().length(),
                        () -> pool != null ? captures.addToPool(call, pool, note.text()) : captures.add(call, draft))
                // A repeated request is answered with the note that its first attempt saved.
                .map(saved -> new Saved(
                        saved,
                        found.stream()
                                .filter(other -> !other.id().equals(saved.documentId()))
                                .toList())));
    }

    /** Has a note that is already saved take another's place. If it waits for review, then so does that. */
    public Mono<Visibility> supersede(Call call, String oldId, String successorId) {
        return finder.ofAnyId(call, oldId)
                .zipWith(finder.ofAnyId(call, successorId))
                .flatMap(both -> {
                    FoundDocument old = both.getT1();
                    FoundDocument successor = both.getT2();
                    return rightToSupersede(call, old).flatMap(grant -> {
                        if (!grant.side().equals(successor.grant().side())
                                || old.id().equals(successor.id())) {
                            throw grant.side().visibility() == Visibility.REVIEW
                                    ? Verdict.NEEDS_REVIEW.toProblem()
                                    : Problem.of(
                                            CallError.CONFLICT,
                                            "A note can be superseded only by another note of its own pool.");
                        }
                        call.audit().changed(old.id());
                        Mono<Mono<Void>> marking =
                                grant.side().equals(old.grant().side())
                                        ? keeper.keep(old).thenReturn(versions.supersede(old.entry(), successor.id()))
                                        : sentAgain(call, grant, successor)
                                                .map(write -> writer.rewrite(
                                                                call, successor.entry(), write, NoteWriter.caller(call))
                                                        .then(reviews.aim(
                                                                successor.id(),
                                                                old.id(),
                                                                old.entry().lastPart(),
                                                                true)));
                        return marking.flatMap(mark -> commits.adding(
                                call,
                                List.of(grant),
                                writer.lockUnchanged(List.of(old.entry(), successor.entry()))
                                        .then(mark)
                                        .thenReturn(grant.side().visibility())));
                    });
                });
    }

    /** An owner approves a version, so a note in review becomes a new one when approving it would do something else. */
    private Mono<GrantedWrite> sentAgain(Call call, WriteGrant inReview, FoundDocument waiting) {
        return browser.entries(call, List.of(waiting), KeptText.MAX_BYTES)
                .mapNotNull(read -> read.get(0).document().content())
                .switchIfEmpty(Mono.error(Problem.of(CallError.CONFLICT, "That note is empty, or too long to review.")))
                .flatMap(text -> writer.screen(
                        call,
                        inReview,
                        WriteDraft.text(waiting.entry().tag(), null, text, Metadata.EMPTY, IngestOptions.NONE)));
    }

    private Mono<WriteAcknowledgement> inPlaceOf(Call call, Note note, FoundDocument old) {
        if (SideScope.isPersonal(note.metadata()) && old.grant().side().visibility() != Visibility.PRIVATE) {
            throw Verdict.MARKED_PERSONAL.toProblem();
        }
        WriteDraft draft = WriteDraft.text(old.entry().tag(), null, note.text(), note.metadata(), IngestOptions.NONE);
        return rightToSupersede(call, old).flatMap(grant -> {
            if (grant.side().equals(old.grant().side())) {
                call.audit().changed(old.id());
                return succeed(call, grant, draft, note.standing(), old);
            }
            if (note.standing()) {
                throw Verdict.STANDING_NOTE.toProblem();
            }
            return writer.screen(call, grant, NoteWriter.proposal(old.entry(), draft))
                    .flatMap(write -> commits.adding(
                                    call, List.of(grant), writer.propose(call, write, old.entry(), true))
                            .map(waiting -> write.acknowledge(waiting.id(), Document.Status.QUEUED)));
        });
    }

    private Mono<WriteGrant> rightToSupersede(Call call, FoundDocument old) {
        if (old.grant().side().visibility() == Visibility.REVIEW) {
            return Mono.error(Problem.of(CallError.CONFLICT, "That note is in review. Edit it, or delete it."));
        }
        return states.of(old.id()).flatMap(state -> grants.forRevising(call, old, state));
    }

    /** A request that is sent again is answered with the note that stands already. */
    private Mono<WriteAcknowledgement> standOnce(Call call, WriteGrant grant, WriteDraft draft) {
        ChangeGrants.forStanding(call, grant.side());
        return writer.screen(call, grant, draft)
                .flatMap(write -> commits.removing(
                                call,
                                List.of(grant),
                                versions.standingWith(
                                                grant.side().id(), write.draft().content())
                                        .switchIfEmpty(writer.add(call, write, NoteWriter.caller(call))
                                                .delayUntil(added -> edits.stand(added, write))
                                                .map(DocumentEntry::id)))
                        .map(id -> write.acknowledge(id, Document.Status.QUEUED)));
    }

    private Mono<WriteAcknowledgement> succeed(
            Call call, WriteGrant grant, WriteDraft draft, boolean standing, FoundDocument old) {
        if (standing) {
            ChangeGrants.forStanding(call, grant.side());
        }
        return writer.screen(call, grant, draft)
                .delayUntil(write -> keeper.keep(old))
                .flatMap(write -> commits.removing(
                                call,
                                List.of(grant),
                                writer.add(call, write, NoteWriter.caller(call))
                                        .delayUntil(added -> writer.lockUnchanged(List.of(old.entry()))
                                                .then(versions.supersede(old.entry(), added.id())))
                                        .delayUntil(added -> standing ? edits.stand(added, write) : Mono.empty()))
                        .map(added -> write.acknowledge(added.id(), Document.Status.QUEUED)));
    }

    private static WriteDraft draft(Call call, Note note) {
        return WriteDraft.text(note.target().tagIn(call), null, note.text(), note.metadata(), IngestOptions.NONE);
    }
}
