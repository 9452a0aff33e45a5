package dev.memgate.capture;

import dev.memgate.access.AccessRules;
import dev.memgate.call.Call;
import dev.memgate.input.Json;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Document;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.WriteGrant;
import org.jspecify.annotations.Nullable;

/**
 * A screened draft with the right to store it.
 *
 * @param retryKey the same for a write and the client's retry of it
 * @param replaces the memory that the write corrects, if it does
 * @param whole whether it is all of its document, and so replaces a note that it does not merely extend
 */
public record GrantedWrite(
        WriteGrant grant,
        WriteDraft draft,
        String fingerprint,
        String retryKey,
        int bytes,
        ConversationTurns turns,
        @Nullable ForgottenMemory replaces,
        boolean whole) {

    /** The position is the draft's place in its request, which may hold the same text twice. */
    public static GrantedWrite of(
            Call call, WriteGrant grant, WriteDraft draft, int position, TextFingerprints fingerprints) {
        String fingerprint = fingerprints.of(draft);
        String retryKey = fingerprints.of(Json.array()
                .add(call.caller().tokenId().toString())
                .add(grant.side().id())
                .add(position)
                .add(draft.customId())
                .add(fingerprint)
                .add(Json.tree(draft.metadata()))
                .add(Json.tree(draft.options().group()))
                .add(draft.options().date())
                .add(draft.options().searchOnly())
                .add(draft.upload() == null ? null : draft.upload().name())
                .toString());
        boolean maySteer = AccessRules.maySteer(call.caller().role(), grant.side());
        WriteDraft allowed =
                maySteer ? draft : draft.withOptions(draft.options().withContext(null));
        return new GrantedWrite(
                grant,
                allowed,
                fingerprint,
                retryKey,
                size(draft),
                ConversationTurns.of(draft, fingerprints),
                null,
                false);
    }

    /** Known by a key that its client chose, whatever token sends it again and whatever the guards then keep of it. */
    GrantedWrite knownBy(String keyFingerprint) {
        return new GrantedWrite(
                grant, draft, fingerprint, PartEntry.CLIENT_KEY + keyFingerprint, bytes, turns, replaces, whole);
    }

    public GrantedWrite asWhole() {
        return new GrantedWrite(grant, draft, fingerprint, retryKey, bytes, turns, replaces, true);
    }

    boolean hasClientKey() {
        return retryKey.startsWith(PartEntry.CLIENT_KEY);
    }

    GrantedWrite replacing(ForgottenMemory memory) {
        return new GrantedWrite(grant, draft, fingerprint, retryKey + memory.idInStore(), bytes, turns, memory, whole);
    }

    /** What it takes from the team's daily budget, at most. */
    public static long cost(WriteDraft draft) {
        return WriteBudgets.charge(size(draft) + draft.labelLength());
    }

    private static int size(WriteDraft draft) {
        UploadedFile upload = draft.upload();
        return upload == null
                ? TextSlices.bytes(draft.content())
                : upload.bytes().remaining();
    }

    public WriteAcknowledgement acknowledge(String documentId, Document.Status status) {
        return new WriteAcknowledgement(
                documentId, status, draft.removals(), grant.side().visibility(), grant.whyPrivate());
    }
}
