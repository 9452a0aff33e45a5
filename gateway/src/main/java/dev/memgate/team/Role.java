package dev.memgate.team;

import dev.memgate.input.JsonFields;
import java.util.Map;

/** A member's role in one team. */
public enum Role {
    OWNER,
    MEMBER,
    READER;

    /** Reads the key {@code role}, which defaults to member. */
    public static Role read(JsonFields fields) {
        return fields.choice("role", Map.of("owner", OWNER, "member", MEMBER, "reader", READER), MEMBER);
    }
}
