package dev.memgate.ledger;

import lombok.With;

/** A version of a shared note whose text the ledger keeps, with the write that made it. One from before an import has a number below 1. */
public record KeptText(int version, SignedPart write, @With String text, boolean current, boolean superseded) {

    /** A note longer than this has no history, and cannot be edited, superseded or approved. */
    public static final int MAX_BYTES = 60_000;

    public String documentId() {
        return write.part().documentId();
    }
}
