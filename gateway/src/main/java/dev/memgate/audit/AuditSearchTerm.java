package dev.memgate.audit;

import dev.memgate.secret.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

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

    private static final int MAX_ACTIONS = 20;

    /** The values that somebody may mean by what they typed, since a table shows a pool without its kind, and a code as words. */
    public List<String> meanings(String typed) {
        String value = typed.strip();
        return switch (this) {
            case POOL ->
                value.equalsIgnoreCase("user pool")
                        ? List.of("private:user")
                        : Stream.of(
                                        "",
                                        "shared:",
                                        "repository:",
                                        "private:tag:",
                                        "review:shared:",
                                        "review:repository:")
                                .map(kind -> kind + value)
                                .toList();
            case OUTCOME -> List.of(value.replace(' ', '_'));
            case ACTION -> List.of(value.split(",", MAX_ACTIONS));
            default -> List.of(value);
        };
    }

    boolean canBeReceived() {
        return this == DOCUMENT || this == UNATTRIBUTED_SIDE;
    }

    /** The index key: the first 64 bits of a SHA-256, blind to letter case and outer spaces. */
    long key(String value) {
        String text = name() + ":" + value.strip().toLowerCase(Locale.ROOT);
        return ByteBuffer.wrap(Sha256.of(text)).getLong();
    }
}
