package dev.memgate.curation;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.VersionKeeper;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.GrantedWrite;
import dev.memgate.capture.NoteWriter;
import dev.memgate.database.PageRange;
import dev.memgate.ledger.Approvals;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.InboxEntries;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.Reviews;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.WriteGrant;
import dev.memgate.recall.PoolBrowser;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What waits for a team's owners, and their decisions on it. Approving shares exactly the text that they were shown. */
@Component
@RequiredArgsConstructor
public class ReviewInbox {

    /** The target is the note that a review would change or supersede, if that is still there. */
    public record Item(InboxEntries.Entry entry, PoolBrowser.Entry note, PoolBrowser.@Nullable Entry target) {}

    public record Items(List<Item> items, InboxEntries.Counts counts) {}

    private final InboxEntries entries;
    private final DocumentFinder finder;
    private final PoolBrowser browser;
    private final Reviews reviews;
    private final ChangeGrants grants;
    private final VersionKeeper keeper;
    private final NoteWriter writer;
    private final NoteEdits edits;
    private final NoteVersions versions;
    private final Approvals approvals;
    private final TextGuard guard;
    private final AuditedCommits commits;

    public Mono<Items> list(Call call, PageRange range) {
        UUID team = call.caller().teamId();
        return entries.of(team, range)
                .collectList()
                .flatMap(page -> finder.withReviews(
                                call,
                                page.stream()
                                        .flatMap(entry -> Stream.concat(
                                                Stream.of(entry.documentId()), Stream.ofNullable(entry.targetId())))
                                        .collect(Collectors.toSet()))
                        .map(found -> List.copyOf(found.values()))
                        .delayUntil(found -> reviews.markSeen(found.stream()
                                .filter(ReviewInbox::isInReview)
                                .map(FoundDocument::entry)
                                .toList()))
                        .flatMap(found -> browser.entries(call, found, KeptText.MAX_BYTES))
                        .map(notes -> items(page, notes)))
                .zipWhen(items -> entries.count(team), Items::new);
    }

    /** Gives the id of the shared note. Without a version, a note that has changed must have been shown in an inbox since. */
    public Mono<String> approve(Call call, String id, @Nullable Integer version) {
        return waiting(call, id, version)
                .flatMap(waiting -> reviews.of(id).flatMap(review -> {
                    DocumentEntry entry = waiting.entry();
                    boolean known = version != null
                            || Objects.equals(review.seenVersion(), entry.lastPart())
                            || entry.createdAt().equals(entry.updatedAt());
                    if (!known) {
                        throw NoteWriter.changedMeanwhile();
                    }
                    return browser.entries(call, List.of(waiting), KeptText.MAX_BYTES)
                            .map(read -> read.get(0))
                            .flatMap(note -> target(call, review)
                                    .singleOptional()
                                    .flatMap(target -> grants.forApproving(call, waiting)
                                            .flatMap(grant ->
                                                    share(call, grant, entry, note, review, target.orElse(null)))));
                }));
    }

    /** The note stays its author's, who is shown the reason. */
    public Mono<String> reject(Call call, String id, @Nullable Integer version, @Nullable String reason) {
        return waiting(call, id, version).flatMap(waiting -> {
            call.audit().changed(id);
            call.audit().count("rejected", 1);
            return commits.adding(
                    call,
                    List.of(),
                    lockWaiting(waiting.entry(), List.of(waiting.entry()))
                            .then(reviews.reject(waiting.entry(), reason == null ? null : guard.asStored(call, reason)))
                            .thenReturn(id));
        });
    }

    private Mono<FoundDocument> waiting(Call call, String id, @Nullable Integer version) {
        return finder.withReviews(call, List.of(id))
                .mapNotNull(found -> found.get(id))
                .filter(ReviewInbox::isInReview)
                .filterWhen(found -> reviews.isOpen(id))
                .switchIfEmpty(Mono.error(ReviewInbox::notWaiting))
                .filter(found -> version == null || version == found.entry().lastPart())
                .switchIfEmpty(Mono.error(NoteWriter::changedMeanwhile));
    }

    /** Empty for a new note. It fails if the note that the review is about has changed or gone. */
    private Mono<FoundDocument> target(Call call, Reviews.Review review) {
        String id = review.targetId();
        return id == null
                ? Mono.empty()
                : finder.withReviews(call, List.of(id))
                        .mapNotNull(found -> found.get(id))
                        .filter(target -> Objects.equals(
                                review.targetVersion(), target.entry().lastPart()))
                        .switchIfEmpty(
                                Mono.error(
                                        Problem.of(
                                                CallError.CONFLICT,
                                                "The note that this would change has changed or gone since. Reject this, so that its author can look again.")))
                        .delayUntil(keeper::keep);
    }

    private Mono<String> share(
            Call call,
            WriteGrant grant,
            DocumentEntry waiting,
            PoolBrowser.Entry note,
            Reviews.Review review,
            @Nullable FoundDocument target) {
        String text = note.document().content();
        List<PartEntry> parts = note.parts().text();
        if (text == null || parts.get(parts.size() - 1).number() != waiting.lastPart()) {
            throw text == null
                    ? Problem.of(
                            CallError.CONFLICT,
                            "That note is empty, or too long to review, so it can only be rejected.")
                    : NoteWriter.changedMeanwhile();
        }
        PartAuthor author = parts.get(parts.size() - 1).author();
        // No inbox shows a teammate's metadata, so none of it has been approved.
        GrantedWrite write = writer.asApproved(
                call,
                grant,
                WriteDraft.text(
                        waiting.tag(),
                        target == null ? waiting.customId() : null,
                        text,
                        Metadata.EMPTY,
                        IngestOptions.NONE));
        Mono<DocumentEntry> before =
                target == null || review.supersedes() ? writer.begin(write, author) : Mono.just(target.entry());
        Mono<DocumentEntry> sharing = before.flatMap(earlier -> (target != null && !review.supersedes()
                        ? edits.rewrite(call, earlier, write, author)
                        : writer.append(call, earlier, write, author))
                .delayUntil(shared -> approvals.begin(parts, shared, earlier.lastPart() + 1)));
        call.audit().count("approved", 1);
        call.audit().changed(waiting.id());
        return commits.removing(
                call,
                List.of(grant),
                lockWaiting(waiting, target == null ? List.of(waiting) : List.of(waiting, target.entry()))
                        .then(sharing)
                        .delayUntil(shared -> target != null && review.supersedes()
                                ? versions.supersede(target.entry(), shared.id())
                                : Mono.empty())
                        .map(DocumentEntry::id));
    }

    /** Of two decisions that are made at once, the second finds that the note no longer waits. */
    private Mono<Void> lockWaiting(DocumentEntry waiting, List<DocumentEntry> all) {
        return writer.lockUnchanged(all)
                .then(reviews.isOpen(waiting.id()))
                .flatMap(open -> open ? Mono.empty() : Mono.error(notWaiting()));
    }

    private static Problem notWaiting() {
        return Problem.of(CallError.NOT_FOUND, "No such note waits for review.");
    }

    private static List<Item> items(List<InboxEntries.Entry> page, List<PoolBrowser.Entry> notes) {
        Map<String, PoolBrowser.Entry> byId =
                notes.stream().collect(Collectors.toMap(note -> note.document().id(), note -> note));
        return page.stream()
                .flatMap(entry -> Stream.ofNullable(byId.get(entry.documentId()))
                        .map(note -> new Item(entry, note, byId.get(entry.targetId()))))
                .toList();
    }

    private static boolean isInReview(FoundDocument document) {
        return document.grant().side().visibility() == Visibility.REVIEW;
    }
}
