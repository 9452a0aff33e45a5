package dev.memgate.audit;

/** How often somebody was given some text, first and last when, and in which event last. */
record ReceiptSum(long count, long firstMicros, long lastMicros, long lastSeq) {

    ReceiptSum plus(ReceiptSum other) {
        return new ReceiptSum(
                count + other.count,
                Math.min(firstMicros, other.firstMicros),
                Math.max(lastMicros, other.lastMicros),
                Math.max(lastSeq, other.lastSeq));
    }
}
