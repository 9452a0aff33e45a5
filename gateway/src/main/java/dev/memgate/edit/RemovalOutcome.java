package dev.memgate.edit;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import org.jspecify.annotations.Nullable;

/**
 * What became of one id in a request to delete or forget.
 *
 * @param text that of a forgotten memory; empty for a document
 * @param problem null when it is gone
 */
public record RemovalOutcome(
        String id, String text, @Nullable Problem problem) {

    static RemovalOutcome refused(String id, Problem problem) {
        return new RemovalOutcome(id, "", problem);
    }

    public boolean isDone() {
        return problem == null;
    }

    boolean isMissing() {
        return problem != null && problem.error() == CallError.NOT_FOUND;
    }

    /** For routes that take a single id. */
    public RemovalOutcome orThrow() {
        if (problem != null) {
            throw problem;
        }
        return this;
    }
}
