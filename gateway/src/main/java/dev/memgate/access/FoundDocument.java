package dev.memgate.access;

import dev.memgate.ledger.DocumentEntry;

/** A document's ledger entry, with the grant for the side that it lies on. */
public record FoundDocument(DocumentEntry entry, ReadGrant grant) {

    public String id() {
        return entry.id();
    }

    /** The tag by which the call came to it, or else the one that it was written under. */
    public String tag() {
        return grant.tag().isEmpty() ? entry.tag() : grant.tag();
    }
}
