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
 */
public final class SessionClaims {

    private static final String CLAIMED_UNTIL = "hooks_capture_until";

    /** The hooks claim again at each prompt. A claim lapses, so that a plugin which outlives them loses nothing. */
    private static final Duration LIFETIME = Duration.ofHours(12);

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
        return session.metadata().values().get(CLAIMED_UNTIL) instanceof Number until
                && now.getEpochSecond() < until.longValue();
    }
}
