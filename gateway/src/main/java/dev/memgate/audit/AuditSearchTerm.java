package dev.memgate.audit;

import dev.memgate.secret.Sha256;
import java.nio.ByteBuffer;
import java.util.Locale;

/** What an event can be found by. All terms share one index, so that any mix of them is one lookup. */
public enum AuditSearchTerm {
    /** A team's name or id. */
    TEAM,
    /** A member's name or id. */
    MEMBER,
    TOKEN,
    MACHINE,
    CLI,
    SOURCE,
    SOURCE_MISMATCH,
    POOL,
    /** An id that was changed or returned. */
    DOCUMENT,
    ACTION,
    OUTCOME,
    REQUEST,
    UNATTRIBUTED_SIDE;

    /** The index key: the first 64 bits of a SHA-256, blind to letter case and outer spaces. */
    long key(String value) {
        String text = name() + ":" + value.strip().toLowerCase(Locale.ROOT);
        return ByteBuffer.wrap(Sha256.of(text)).getLong();
    }
}
