package dev.memgate.capture;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.guard.LoneUrl;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.Replacement;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Document;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.store.OutgoingPart;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Works out the ledger rows and parts that one call's writes become. {@link WritePlans} carries it out. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class WritePlan {

    final Call call;
    private final TextFingerprints fingerprints;
    private final Instant now;
    private final PartAuthor author;
    final Map<String, DocumentEntry> documents = new LinkedHashMap<>();
    final List<PartEntry> parts = new ArrayList<>();
    final List<Outbox.Addition> queued = new ArrayList<>();
    final List<Map.Entry<String, String>> turns = new ArrayList<>();
    final List<String> restarted = new ArrayList<>();
    final List<Replacement> replacements = new ArrayList<>();

    /** The parts that a retry stored before this call, their first attempt, arrived. */
    final List<String> caughtUp = new ArrayList<>();

    long cost;

    /**
     * Adds what is new in a write to the end of a document, and gives the document as it then is.
     *
     * @param heldTurns the marks of the turns that the document holds, to which this adds
     */
    DocumentEntry append(DocumentEntry document, GrantedWrite write, Set<String> heldTurns) {
        // A transcript only grows, so that an older copy of it takes none of its turns away.
        if (write.whole()
                && document.kind() == WriteKind.NOTE
                && document.lastPart() > 0
                && repeatedEnding(document, write) == 0) {
            return rewrite(document, write);
        }
        // A send that opens differently starts afresh, so that a client which sends only its new turns loses none of
        // them.
        if (document.lastPart() > 0 && write.turns().opensAnew(heldTurns)) {
            heldTurns.clear();
            restarted.add(document.id());
        }
        int known = Math.max(repeatedEnding(document, write), write.turns().lengthHeld(heldTurns));
        write.turns().marks().stream()
                .filter(heldTurns::add)
                .forEach(mark -> turns.add(Map.entry(document.id(), mark)));
        DocumentEntry after = plan(
                document,
                write,
                write.draft().content().substring(known),
                known > 0,
                write.draft().metadata());
        if (write.replaces() != null) {
            replace(document, after, write.replaces());
        }
        return after;
    }

    /** Makes a write the whole of a document. Its old parts stay until the store has the new ones. */
    public DocumentEntry rewrite(DocumentEntry document, GrantedWrite write) {
        DocumentEntry after = plan(
                document,
                write,
                write.draft().content(),
                false,
                document.metadata().with(write.draft().metadata()));
        replace(document, after, null);
        restarted.add(document.id());
        return after;
    }

    /** Merges a write's metadata into a document. The caller sends the result to each of its parts. */
    public DocumentEntry relabel(DocumentEntry document, GrantedWrite write, int partCount) {
        DocumentEntry after = plan(document, write, "", false, write.draft().metadata());
        cost += partCount * WriteBudgets.charge(after.metadata().length());
        return after;
    }

    /** An approved note was charged to its author when they sent it. */
    boolean isCharged() {
        return author.tokenId().equals(call.caller().tokenId());
    }

    public static WriteAcknowledgement acknowledge(DocumentEntry before, DocumentEntry after, GrantedWrite write) {
        boolean nothingKept = after.lastPart() == before.lastPart()
                && InputText.isBlank(write.draft().content());
        return write.acknowledge(after.id(), nothingKept ? Document.Status.DONE : Document.Status.QUEUED);
    }

    private void replace(DocumentEntry before, DocumentEntry after, @Nullable ForgottenMemory memory) {
        replacements.add(new Replacement(after.id(), before.lastPart() + 1, after.lastPart(), after.sideId(), memory));
    }

    private DocumentEntry plan(
            DocumentEntry document, GrantedWrite write, String text, boolean continues, Metadata metadata) {
        WriteDraft draft = write.draft();
        boolean isFile = draft.upload() != null;
        List<String> pieces = isFile ? List.of("") : TextSlices.of(text);
        if (!call.policy().keeping().urlContent()) {
            pieces = pieces.stream().map(LoneUrl::defused).toList();
        }
        DocumentEntry after = document.after(draft, write.fingerprint(), pieces.size(), now);
        for (int i = 0; i < pieces.size(); i++) {
            var part = new PartEntry(
                    document.id(),
                    document.lastPart() + 1 + i,
                    document.sideId(),
                    continues || i > 0,
                    author,
                    write.fingerprint(),
                    write.retryKey(),
                    requireNonNullElse(call.incoming().retryCount(), 0) != 0,
                    isFile ? write.bytes() : TextSlices.bytes(pieces.get(i)),
                    isFile,
                    draft.options().searchOnly(),
                    now,
                    PartState.ACCEPTED,
                    null,
                    null);
            parts.add(part);
            queued.add(new Outbox.Addition(
                    write.grant(),
                    new OutgoingPart(
                            part.id(),
                            pieces.get(i),
                            part.stamp(metadata, after.kind()),
                            draft.options(),
                            draft.upload())));
        }
        documents.put(after.id(), after);
        cost += WriteBudgets.charge((isFile ? write.bytes() : TextSlices.bytes(text)) + draft.labelLength());
        call.audit().changed(after.id());
        TextGuard.count(call, "removed.", draft.removals(), write.grant().side().isShared());
        return after;
    }

    /**
     * How much of the write's start the document already ends with. Plugins that time out send the same turns again with
     * new ones after them. The very same text is kept, since people repeat themselves, unless the client is one that
     * always sends everything.
     */
    private int repeatedEnding(DocumentEntry document, GrantedWrite write) {
        String text = write.draft().content();
        int length = document.lastLength();
        boolean atBoundary = write.draft().cumulative()
                || (length > 0
                        && length < text.length()
                        && (isLineEnd(text.charAt(length - 1)) || isLineEnd(text.charAt(length))));
        return atBoundary && fingerprints.startsWith(text, length, document.lastFingerprint()) ? length : 0;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }
}
