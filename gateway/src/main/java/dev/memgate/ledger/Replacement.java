package dev.memgate.ledger;

import org.jspecify.annotations.Nullable;

/**
 * New parts that take the place of older text, which stays until the store has them.
 *
 * @param memory the memory that they replace, or null if they replace all the parts before them
 */
public record Replacement(
        String documentId,
        int firstPart,
        int lastPart,
        long sideId,
        @Nullable ForgottenMemory memory) {}
