package dev.memgate.ledger;

import dev.memgate.memory.WriteKind;

/** A document that a member has or had under a custom id. */
public record EarlierDocument(
        String customId, long sideId, boolean shared, String tag, WriteKind kind, boolean deleted) {}
