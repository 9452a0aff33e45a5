package dev.memgate.jobs;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class JobSchedulerTest {

    private static final Duration SOON = Duration.ofMillis(1);
    private static final Duration NEVER = Duration.ofDays(1);

    private final List<String> runs = new CopyOnWriteArrayList<>();
    private final Set<String> locks = ConcurrentHashMap.newKeySet();

    @Test
    void aJobThatThrowsIsRunAgainAndItsRunsNeverOverlap() {
        JobScheduler scheduler = start(Job.every(SOON, "fail", () -> {
            runs.add("start");
            if (runs.size() == 1) {
                runs.add("end");
                throw new IllegalStateException();
            }
            return Mono.delay(Duration.ofMillis(20)).doOnNext(late -> runs.add("end"));
        }));
        eventually(() -> assertThat(runs).hasSizeGreaterThan(6));
        scheduler.stop();
        assertThat(runs).startsWith("start", "end", "start", "end", "start", "end");
    }

    @Test
    void anElectedJobWaitsForItsLock() {
        JobScheduler scheduler = start(noting(SOON, "elected").onReplicaElectedFor("lock"), noting(SOON, "anywhere"));
        eventually(() -> assertThat(runs).hasSizeGreaterThan(5));
        assertThat(runs).doesNotContain("elected");
        locks.add("lock");
        eventually(() -> assertThat(runs).contains("elected"));
        scheduler.stop();
    }

    @Test
    void jobsThatAskForItRunInOrderAtShutdown() {
        start(
                        noting(NEVER, "first").alsoAtShutdown(),
                        noting(NEVER, "not"),
                        noting(NEVER, "second").alsoAtShutdown())
                .stop();
        assertThat(runs).containsExactly("first", "second");
    }

    private Job noting(Duration pause, String name) {
        return Job.every(pause, name, () -> Mono.fromRunnable(() -> runs.add(name)));
    }

    private JobScheduler start(Job... jobs) {
        var scheduler = new JobScheduler(List.of(() -> List.of(jobs)), locks::contains);
        scheduler.start();
        return scheduler;
    }
}
