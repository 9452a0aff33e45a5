package dev.memgate.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.store.StoreFailure;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class SuspectPartsTest {

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private static final int NEVER = -1;

    private Instant now = START;
    private final InstantSource time = () -> now;
    private final SuspectParts suspects = new SuspectParts(time.withZone(ZoneOffset.UTC));
    private final PoolSide side = Sides.fresh(UUID.randomUUID(), "default");

    @Test
    void aPartIsBlamedForStatus500WithinSecondsWhileOtherWritesSucceed() {
        assertThat(secondsUntilBlamed(
                        StoreFailure.INTERNAL_ERROR.toProblem(), second -> succeed(OutboxOperation.ADD, 0)))
                .isEqualTo(20);
    }

    @Test
    void otherFailuresTakeHalfAnHour() {
        assertThat(secondsUntilBlamed(
                        Problem.of(CallError.UPSTREAM_UNAVAILABLE, "Status 503."),
                        second -> succeed(OutboxOperation.ADD, 0)))
                .isBetween(1800, 1820);
    }

    @Test
    void nothingIsBlamedWithNoOtherWritesToCompareWith() {
        succeed(OutboxOperation.ADD, 0);
        assertThat(secondsUntilBlamed(StoreFailure.INTERNAL_ERROR.toProblem(), second -> {}))
                .isEqualTo(NEVER);
    }

    @Test
    void deletesAndOtherStoresAreNoEvidence() {
        assertThat(secondsUntilBlamed(StoreFailure.INTERNAL_ERROR.toProblem(), second -> {
                    succeed(OutboxOperation.REMOVE, 0);
                    suspects.delivered(Sides.fresh(side.teamId(), "other"), change(2, OutboxOperation.ADD, 0));
                }))
                .isEqualTo(NEVER);
    }

    @Test
    void anUnluckyPartIsNotBlamedWhileOtherWritesNeedRetries() {
        assertThat(secondsUntilBlamed(StoreFailure.INTERNAL_ERROR.toProblem(), second -> {
                    succeed(OutboxOperation.ADD, 0);
                    succeed(OutboxOperation.ADD, 0);
                    succeed(OutboxOperation.ADD, 1);
                }))
                .isEqualTo(NEVER);
    }

    @Test
    void anOutageThatBeginsDuringATrialEndsIt() {
        assertThat(secondsUntilBlamed(StoreFailure.INTERNAL_ERROR.toProblem(), second -> {
                    if (second <= 16) {
                        succeed(OutboxOperation.ADD, 0);
                    }
                }))
                .isEqualTo(NEVER);
    }

    @Test
    void aPartIsNeverBlamedForTheOperatorsProblems() {
        Problem forbidden = Problem.of(CallError.UPSTREAM_FORBIDDEN, "Forbidden.");
        assertThat(secondsUntilBlamed(forbidden, second -> succeed(OutboxOperation.ADD, 0)))
                .isEqualTo(NEVER);
    }

    /** One part fails every four seconds for two hours, with other traffic before each attempt. */
    private int secondsUntilBlamed(Problem failure, IntConsumer traffic) {
        for (int second = 0; second < 7200; second += 4) {
            now = START.plusSeconds(second);
            traffic.accept(second);
            if (suspects.failed(side, change(1, OutboxOperation.ADD, second / 4), failure)
                    == SuspectParts.Verdict.GUILTY) {
                return second;
            }
        }
        return NEVER;
    }

    private void succeed(OutboxOperation operation, int earlierAttempts) {
        suspects.delivered(side, change(2, operation, earlierAttempts));
    }

    private List<QueuedChange> change(long id, OutboxOperation operation, int attempts) {
        return List.of(new QueuedChange(id, side.id(), "document", operation, "part", null, 1, attempts, START, null));
    }
}
