package dev.memgate.limit;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import reactor.util.retry.Retry;

/** For long jobs, such as an export, which wait for the upstream's budget, or for memory, where a recall would be refused. */
public final class BudgetWait {

    /** A little over the minute by which the budget is counted. */
    public static final Retry RETRY = Retry.fixedDelay(15, Duration.ofSeconds(5))
            .filter(failure -> failure instanceof Problem problem
                    && (problem.error().status() == 429 || problem.error() == CallError.BUSY))
            .onRetryExhaustedThrow((spec, last) -> last.failure());

    private BudgetWait() {}
}
