package dev.memgate.limit;

/** What an upstream request is for, which decides its claim on the key's budget. */
public enum BudgetLane {
    /** Somebody is waiting for the answer. */
    RECALL,
    /** The outbox is delivering. */
    WRITE,
    /** The outbox is checking on what it delivered. */
    RECEIPT
}
