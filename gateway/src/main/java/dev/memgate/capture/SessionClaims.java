package dev.memgate.capture;

import dev.memgate.ledger.DocumentEntry;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a turn from being captured twice where a host runs both Memgate's hooks and a vendor's plugin. The hooks mark the
 * session's document, and the gateway then acknowledges the plugin's transcripts of that session without storing them.
 *
 * <p>A claim covers one turn, and the hooks make another at each prompt. If they die, the plugin captures the turns that follow.
 */
public final class SessionClaims {

    private static final String CLAIMED_UNTIL = "hooks_capture_until";

    /** The longest that a turn may take, from the prompt at which the hooks claim it. */
    private static final Duration LIFETIME = Duration.ofHours(12);

    /** A plugin may send one turn's transcript in several requests. */
    private static final Duration AFTER_USE = Duration.ofSeconds(10);

    private SessionClaims() {}

    /** A write with no text, which only marks the session's document. */
    public static WriteDraft claim(String tag, String sessionId, Instant now) {
        var marks = new Metadata(Map.of(
                "sm_capture_mode",
                "automatic",
                CLAIMED_UNTIL,
                now.plus(LIFETIME).getEpochSecond()));
        return WriteDraft.text(tag, sessionId, "", marks, IngestOptions.NONE);
    }

    /** The session that a plugin's transcript is of, and null for any other write. The hooks' own have a key. */
    static @Nullable String sessionOf(GrantedWrite write) {
        WriteDraft draft = write.draft();
        if (draft.kind() != WriteKind.TRANSCRIPT
                || write.hasClientKey()
                || draft.metadata().has(CLAIMED_UNTIL)) {
            return null;
        }
        return draft.metadata().values().get("sessionId") instanceof String named ? named : draft.customId();
    }

    static boolean isClaimed(DocumentEntry session, Instant now) {
        return now.getEpochSecond() < claimedUntil(session);
    }

    /** The claimed session once a plugin's transcript has been left out of it. */
    static DocumentEntry used(DocumentEntry session, Instant now) {
        long until = Math.min(claimedUntil(session), now.plus(AFTER_USE).getEpochSecond());
        return session.withMetadata(session.metadata().with(new Metadata(Map.of(CLAIMED_UNTIL, until))));
    }

    /** A patch can reach a teammate's document, so it may neither make a claim nor change one. */
    public static WriteDraft withoutClaim(WriteDraft patch) {
        return patch.withMetadata(patch.metadata().without(CLAIMED_UNTIL::equals));
    }

    private static long claimedUntil(DocumentEntry session) {
        return session.metadata().values().get(CLAIMED_UNTIL) instanceof Number until ? until.longValue() : 0;
    }
}
