package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.store.OutgoingPart;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import reactor.core.publisher.Mono;

/** Works out the ledger rows and parts that one call's writes become. */
@RequiredArgsConstructor
public final class WritePlan {

    private final Call call;
    private final TextFingerprints fingerprints;
    private final Instant now;
    private final Map<String, DocumentEntry> documents = new LinkedHashMap<>();
    private final List<PartEntry> entries = new ArrayList<>();
    private final List<Outbox.Addition> queued = new ArrayList<>();
    private long cost;

    /** Adds a write to the end of a document, and gives the document as it then is. */
    public DocumentEntry append(DocumentEntry document, GrantedWrite write) {
        int known = alreadyStored(document, write);
        return plan(
                document,
                write,
                write.draft().content().substring(known),
                known > 0,
                write.draft().metadata());
    }

    /** Makes a write the whole of a document, whose old parts the caller removes. */
    public DocumentEntry rewrite(DocumentEntry document, GrantedWrite write) {
        return plan(
                document,
                write,
                write.draft().content(),
                false,
                document.metadata().with(write.draft().metadata()));
    }

    /** Merges a write's metadata into a document. The caller sends the result to each of its parts. */
    public DocumentEntry relabel(DocumentEntry document, GrantedWrite write, int parts) {
        DocumentEntry after = append(document, write);
        cost += parts * WriteBudgets.charge(after.metadata().length());
        return after;
    }

    public Mono<Void> carryOut(LedgerWriter ledger, Outbox outbox, WriteBudgets budgets) {
        return carryOut(List.of(this), ledger, outbox, budgets);
    }

    /** As if one after the other, with the statements of one. */
    public static Mono<Void> carryOut(List<WritePlan> plans, LedgerWriter ledger, Outbox outbox, WriteBudgets budgets) {
        Map<String, DocumentEntry> documents = new LinkedHashMap<>();
        List<PartEntry> entries = new ArrayList<>();
        List<Outbox.Addition> queued = new ArrayList<>();
        List<WriteBudgets.Charge> charges = new ArrayList<>();
        for (WritePlan plan : plans) {
            documents.putAll(plan.documents);
            entries.addAll(plan.entries);
            queued.addAll(plan.queued);
            charges.add(new WriteBudgets.Charge(plan.call.caller(), plan.cost));
        }
        return documents.isEmpty()
                ? Mono.empty()
                : ledger.save(documents.values(), entries)
                        .then(outbox.add(queued))
                        .then(budgets.spend(charges));
    }

    private DocumentEntry plan(
            DocumentEntry document, GrantedWrite write, String text, boolean continues, Metadata metadata) {
        WriteDraft draft = write.draft();
        List<String> pieces = draft.upload() == null ? TextSlices.of(text) : List.of("");
        DocumentEntry after = document.after(draft, write.fingerprint(), pieces.size(), now);
        for (int i = 0; i < pieces.size(); i++) {
            var entry = new PartEntry(
                    document.id(),
                    document.lastPart() + 1 + i,
                    document.sideId(),
                    continues || i > 0,
                    PartAuthor.of(call.caller(), call.incoming().origin()),
                    write.fingerprint(),
                    write.retryKey(),
                    draft.upload() == null ? TextSlices.bytes(pieces.get(i)) : write.bytes(),
                    draft.upload() != null,
                    draft.options().searchOnly(),
                    now,
                    PartState.ACCEPTED,
                    null,
                    null);
            entries.add(entry);
            queued.add(new Outbox.Addition(
                    write.grant(),
                    new OutgoingPart(
                            entry.id(),
                            pieces.get(i),
                            entry.stamp(metadata, draft.kind()),
                            draft.options(),
                            draft.upload())));
        }
        documents.put(after.id(), after);
        cost += WriteBudgets.charge(
                (draft.upload() == null ? TextSlices.bytes(text) : write.bytes()) + draft.labelLength());
        call.audit().changed(after.id());
        TextGuard.count(call, "removed.", draft.removals(), write.grant().side().isShared());
        return after;
    }

    /**
     * How much of the write's start the document already ends with. Plugins that time out send the same turns again
     * with new ones after them. The very same text is kept, since people repeat themselves, unless the client is one
     * that always sends everything.
     */
    private int alreadyStored(DocumentEntry document, GrantedWrite write) {
        String text = write.draft().content();
        int length = document.lastLength();
        if (length == 0 || length > text.length()) {
            return 0;
        }
        boolean atBoundary = length == text.length()
                ? write.draft().cumulative()
                : write.draft().cumulative() || isLineEnd(text.charAt(length - 1)) || isLineEnd(text.charAt(length));
        return atBoundary && fingerprints.of(text.substring(0, length)).equals(document.lastFingerprint()) ? length : 0;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }
}
