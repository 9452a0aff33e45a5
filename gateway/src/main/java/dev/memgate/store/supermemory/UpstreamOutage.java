package dev.memgate.store.supermemory;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import lombok.RequiredArgsConstructor;

/** A failure that is the upstream's own, and so the only kind that counts against a breaker. */
final class UpstreamOutage extends RuntimeException {

    private static final long serialVersionUID = 1L;

    @RequiredArgsConstructor
    enum Kind {
        SERVER_ERROR("Supermemory answered with an error of its own."),
        TIMEOUT("Supermemory did not answer in time."),
        CONNECTION("The connection to Supermemory failed."),
        UNREADABLE("Supermemory's reply was not in the form that its API describes.");

        private final String message;
    }

    private final Kind kind;
    private final Problem problem;

    UpstreamOutage(Kind kind) {
        this(kind, Problem.of(CallError.UPSTREAM_UNAVAILABLE, kind.message));
    }

    UpstreamOutage(Kind kind, Problem problem) {
        super(problem.message(), null, false, false);
        this.kind = kind;
        this.problem = problem;
    }

    Kind kind() {
        return kind;
    }

    Problem toProblem() {
        return problem;
    }
}
