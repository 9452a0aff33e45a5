package dev.memgate.store;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import lombok.RequiredArgsConstructor;

/** The ways of being unavailable that delivery must tell from the rest. A client sees one error code for them all. */
@RequiredArgsConstructor
public enum StoreFailure {
    /** Status 500, which is how a store answers a request that it trips over. */
    INTERNAL_ERROR("Supermemory answered with an internal error."),
    /** The call never left the gateway. */
    BREAKER_OPEN("Supermemory is failing, so the gateway is not calling it."),
    /** The call never left the gateway. */
    CROWDED("Too many calls are waiting for Supermemory.");

    private final String message;

    public Problem toProblem() {
        return Problem.of(CallError.UPSTREAM_UNAVAILABLE, message);
    }

    public boolean is(Throwable failure) {
        return failure instanceof Problem problem && problem.message().equals(message);
    }
}
