package dev.memgate.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.memory.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.local.LocalIoHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On an event loop that the test turns by hand, with a clock that only the test moves. The patience is 1.5 s. */
class RecallQueueTest {

    private static final RecallSettings SETTINGS = new RecallSettings(Duration.ofMillis(2500), Duration.ZERO);
    private static final UUID ANA = new UUID(0, 1);

    private final MockClock clock = new MockClock();
    private final MeterRegistry meters = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), LocalIoHandler.newFactory());
    private final RecallQueue queue = new RecallQueue(List.of(loop), SETTINGS, meters);
    private final List<Integer> begun = new ArrayList<>();
    private final List<String> refused = new ArrayList<>();

    @Test
    void aBurstBeginsInOrderAndAFewInEachTurn() {
        arrive(queue, 49);

        assertThat(begun).hasSize(16);
        assertThat(waiting()).isEqualTo(33);
        assertThat(begunInTurns(3, Duration.ZERO)).containsExactly(16, 16, 1);
        assertThat(begun).isEqualTo(IntStream.range(0, 49).boxed().toList());
    }

    @Test
    void fewerBeginWhileRoundsAreSlowAndMoreOnceTheyAreQuick() {
        arrive(queue, 100);

        assertThat(begunInTurns(4, Duration.ofMillis(60))).containsExactly(8, 4, 2, 2);
        assertThat(begunInTurns(3, Duration.ofMillis(1))).containsExactly(3, 4, 5);
    }

    @Test
    void thoseWhoHaveWaitedTooLongAreRefusedAndThoseBehindThemBegin() {
        arrive(queue, 16 + 5);
        clock.add(Duration.ofMillis(1));
        arrive(queue, 2);

        assertThat(begunInTurns(1, Duration.ofMillis(1499))).containsExactly(2);
        assertThat(refused).hasSize(5).containsOnly("busy");
        assertThat(waiting()).isZero();
    }

    @Test
    void membersTakeTurnsSoOnesFloodDoesNotHoldUpAnother() {
        arrive(queue, 500);
        arrive(queue, new UUID(0, 2), IntStream.of(1000, 1001));

        assertThat(begunInTurns(1, Duration.ZERO)).containsExactly(16);
        assertThat(begun).containsSequence(16, 1000, 17, 1001, 18, 19);
    }

    @Test
    void aMemberWhoseTurnDoesNotComeInTimeIsRefusedThen() {
        IntStream.range(0, 100).forEach(member -> arrive(queue, new UUID(1, member), IntStream.of(member)));

        assertThat(begunInTurns(2, Duration.ofMillis(750))).containsExactly(8, 0);
        assertThat(refused).hasSize(100 - 16 - 8).containsOnly("busy");
    }

    @Test
    void aFullQueueRefusesThoseWhoHaveTheirShareOfIt() {
        UUID bob = new UUID(0, 2);
        arrive(queue, 16 + 996);
        arrive(queue, bob, IntStream.range(0, 3));
        assertThat(queue.isFullFor(ANA)).isFalse();

        arrive(queue, 1);
        assertThat(queue.isFullFor(ANA)).isTrue();
        assertThat(queue.isFullFor(bob)).isFalse();
        assertThat(queue.isFullFor(new UUID(0, 3))).isFalse();
    }

    @Test
    void theQueueIsKeptShortUntilAFloodHasBeenOverForASecond() {
        arrive(queue, 16 + 1000);
        begunInTurns(63, Duration.ZERO);
        assertThat(waiting()).isZero();

        clock.add(Duration.ofMillis(999));
        arrive(queue, 8 + 63);
        assertThat(queue.isFullFor(ANA)).isFalse();
        arrive(queue, 1);
        assertThat(queue.isFullFor(ANA)).isTrue();

        clock.add(Duration.ofMillis(999));
        assertThat(queue.isFullFor(ANA)).isTrue();
        clock.add(Duration.ofMillis(1));
        assertThat(queue.isFullFor(ANA)).isFalse();
    }

    @Test
    void aRoundWaitsForTheSlowestLoop() {
        var other = new ManualIoEventLoop(Thread.currentThread(), LocalIoHandler.newFactory());
        arrive(
                new RecallQueue(List.of(other, loop), SETTINGS, new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock)),
                40);

        assertThat(begunInTurns(2, Duration.ZERO)).containsExactly(0, 0);
        other.runNow();
        assertThat(begun).hasSize(40);
    }

    @Test
    void aRecallOnAnotherThreadDoesNotWait() {
        CompletableFuture.runAsync(() -> arrive(queue, 50), task -> new Thread(task).start())
                .join();

        assertThat(begun).hasSize(50);
    }

    private void arrive(RecallQueue at, int recalls) {
        arrive(at, ANA, IntStream.range(0, recalls));
    }

    private void arrive(RecallQueue at, UUID member, IntStream numbers) {
        numbers.forEach(number -> at.turn(member)
                .subscribe(
                        null, failure -> refused.add(((Problem) failure).error().code()), () -> begun.add(number)));
    }

    private List<Integer> begunInTurns(int turns, Duration each) {
        List<Integer> counts = new ArrayList<>();
        while (counts.size() < turns) {
            int before = begun.size();
            clock.add(each);
            // With a time limit, as the server's loops have. With none, it would also run what is scheduled meanwhile.
            loop.runNow(Duration.ofMinutes(1).toNanos());
            counts.add(begun.size() - before);
        }
        return counts;
    }

    private double waiting() {
        return meters.get("memgate.recall.waiting").gauge().value();
    }
}
