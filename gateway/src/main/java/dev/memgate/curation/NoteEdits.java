package dev.memgate.curation;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.VersionKeeper;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.capture.GrantedWrite;
import dev.memgate.capture.NoteWriter;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteStates;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Edits a note, and gives its history. The old text is kept, and stays in the store until that has the new. */
@Component
@RequiredArgsConstructor
public class NoteEdits {

    public static final int MAX_LENGTH = 20_000;

    /** The version is the one to name in an edit. The others are newest first. */
    public record History(String documentId, int version, List<KeptText> earlier) {}

    private final DocumentFinder finder;
    private final GuardedReader reader;
    private final NoteStates states;
    private final ChangeGrants grants;
    private final VersionKeeper keeper;
    private final NoteVersions versions;
    private final NoteWriter writer;
    private final AuditedCommits commits;

    /** With a version, it fails unless the note is still at that one. With none, it fails only for an edit made at the same time. */
    public Mono<WriteAcknowledgement> edit(Call call, String id, String text, @Nullable Integer version) {
        return finder.ofAnyId(call, id).flatMap(note -> edit(call, note, text, version));
    }

    /** Makes an earlier version's text the newest. Restoring the version that was superseded brings the note back. */
    public Mono<WriteAcknowledgement> restore(Call call, String id, int earlier, @Nullable Integer version) {
        return finder.ofAnyId(call, id)
                .flatMap(note -> reader.versions(note)
                        .filter(kept -> kept.version() == earlier)
                        .next()
                        .switchIfEmpty(Mono.error(Problem.of(CallError.NOT_FOUND, "The note has no such version.")))
                        .flatMap(kept -> edit(call, note, kept.text(), version)));
    }

    public Mono<History> history(Call call, String id) {
        return finder.ofAnyId(call, id)
                .flatMap(note -> reader.versions(note)
                        .filter(kept -> !kept.current() || kept.superseded())
                        .collectList()
                        .map(earlier -> new History(note.id(), note.entry().lastPart(), earlier)));
    }

    /** For an owner. A note is a standing one only for as long as its text is the one that an owner chose. */
    public Mono<String> setStanding(Call call, String id, boolean standing) {
        return finder.ofAnyId(call, id)
                .flatMap(note -> states.of(note.id()).flatMap(state -> {
                    WriteGrant grant =
                            ChangeGrants.forStanding(call, note.grant().side());
                    if (standing && (state.supersededBy() != null || !ChangeGrants.mayRevise(call, note, state))) {
                        throw Problem.of(
                                CallError.CONFLICT, "Only a live note of the pool's own can be a standing one.");
                    }
                    call.audit().changed(note.id());
                    Mono<String> marking = writer.lockUnchanged(List.of(note.entry()))
                            .then(versions.setStanding(note.entry(), standing))
                            .thenReturn(note.id());
                    return (standing ? keeper.keep(note) : Mono.<Void>empty())
                            .then(commits.removing(call, List.of(grant), marking));
                }));
    }

    private Mono<WriteAcknowledgement> edit(Call call, FoundDocument note, String text, @Nullable Integer version) {
        DocumentEntry entry = note.entry();
        WriteDraft change = WriteDraft.text(entry.tag(), null, text, Metadata.EMPTY, IngestOptions.NONE);
        return states.of(note.id())
                .flatMap(state -> grants.forRevising(call, note, state).flatMap(grant -> {
                    if (version != null && version != entry.lastPart()) {
                        throw NoteWriter.changedMeanwhile();
                    }
                    boolean direct = grant.side().equals(note.grant().side());
                    return writer.screen(call, grant, direct ? change : NoteWriter.proposal(entry, change))
                            .delayUntil(write -> direct && grant.side().isShared() ? keeper.keep(note) : Mono.empty())
                            .flatMap(write -> commits.adding(
                                            call,
                                            List.of(grant),
                                            writer.lockUnchanged(List.of(entry))
                                                    .then(
                                                            direct
                                                                    ? rewrite(
                                                                            call, entry, write, NoteWriter.caller(call))
                                                                    : writer.propose(call, write, entry, false)))
                                    .map(after -> write.acknowledge(after.id(), Document.Status.QUEUED)));
                }));
    }

    /** In the transaction that has locked the note. Only an owner gets here with a standing note, so it stays one. */
    Mono<DocumentEntry> rewrite(Call call, DocumentEntry note, GrantedWrite write, PartAuthor author) {
        return states.of(note.id())
                .flatMap(before -> writer.rewrite(call, note, write, author)
                        .delayUntil(after -> before.standing() ? stand(after, write) : Mono.empty()));
    }

    /** Makes a standing note of text that has just been written. */
    Mono<Void> stand(DocumentEntry note, GrantedWrite write) {
        return versions.keep(note.id(), note.lastPart(), write.draft().content())
                .then(versions.setStanding(note, true));
    }
}
