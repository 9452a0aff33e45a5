package dev.memgate.outbox;

/** What an outbox row asks of a store. The names are stored. */
enum OutboxOperation {
    ADD,
    UPLOAD,
    /** Adds a part again, after removing the copy that the store could not process. */
    REPLACE,
    RELABEL,
    REMOVE,
    FORGET;

    /** As a SQL list: the operations that carry a part's text or file. */
    static final String CARRYING_TEXT = "('ADD', 'UPLOAD', 'REPLACE')";

    boolean carriesText() {
        return this == ADD || this == UPLOAD || this == REPLACE;
    }
}
