package dev.memgate.ledger;

import dev.memgate.memory.WriteKind;

/**
 * A document that a member has, or a transcript that they had, under a custom id.
 *
 * @param lastLength the length of its latest write, whose fingerprint follows
 */
public record EarlierDocument(
        String customId,
        long sideId,
        boolean shared,
        String tag,
        WriteKind kind,
        int lastLength,
        String lastFingerprint) {}
