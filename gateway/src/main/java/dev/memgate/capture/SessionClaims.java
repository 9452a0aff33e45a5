package dev.memgate.capture;

import dev.memgate.ledger.DocumentEntry;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Keeps a turn from being captured twice where a host runs both Memgate's hooks and a vendor's plugin. Both store a
 * session under its id, so the hooks mark that document, and the plugin's transcript is then left out of it.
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

    /** Whether the hooks will send the same turn. Their own captures are told apart by having a key. */
    static boolean supersede(GrantedWrite write, DocumentEntry document, Instant now) {
        return document.metadata().values().get(CLAIMED_UNTIL) instanceof Number until
                && now.getEpochSecond() < until.longValue()
                && write.draft().kind() == WriteKind.TRANSCRIPT
                && !write.hasClientKey()
                && !write.draft().metadata().has(CLAIMED_UNTIL);
    }
}
