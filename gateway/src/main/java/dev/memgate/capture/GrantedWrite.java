package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.input.Json;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.WriteGrant;
import dev.memgate.team.Role;

/**
 * A screened draft with the right to store it.
 *
 * @param retryKey the same for a write and the client's retry of it
 */
public record GrantedWrite(WriteGrant grant, WriteDraft draft, String fingerprint, String retryKey, int bytes) {

    /** The position is the draft's place in its request, which may hold the same text twice. */
    public static GrantedWrite of(
            Call call, WriteGrant grant, WriteDraft draft, int position, TextFingerprints fingerprints) {
        if (grant.side().isAdopted()) {
            throw Problem.of(
                    CallError.CONFLICT, "This was adopted, so it can be deleted but not changed. Save it anew.");
        }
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
        // On a shared side one member's guidance would steer what is extracted from everybody's writes.
        boolean maySteer = !grant.side().isShared() || call.caller().role() == Role.OWNER;
        WriteDraft allowed =
                maySteer ? draft : draft.withOptions(draft.options().withContext(null));
        return new GrantedWrite(grant, allowed, fingerprint, retryKey, size(draft));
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
}
