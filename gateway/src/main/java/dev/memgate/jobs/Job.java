package dev.memgate.jobs;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A piece of repeating background work. A {@link JobOwner} declares it and the {@link JobScheduler} runs it. The work
 * need not handle its own failures. It must not block, and it moves long computations to {@link HeavyWork}.
 *
 * @param name says in the log which job failed, such as "seal the audit log"
 * @param pause the time from the end of one run to the start of the next
 * @param election the lock that a replica must hold to run the job, or null if every replica runs it
 */
public record Job(
        String name,
        Duration pause,
        Duration firstPause,
        @Nullable String election,
        boolean runsAtShutdown,
        Supplier<Mono<?>> work) {

    /** A job that every replica runs, for the first time after one pause. */
    public static Job every(Duration pause, String name, Supplier<Mono<?>> work) {
        return new Job(name, pause, pause, null, false, work);
    }

    public Job firstAfter(Duration wait) {
        return new Job(name, pause, wait, election, runsAtShutdown, work);
    }

    /** Only the replica that holds this lock runs the job. Older releases take the same locks, so keep their names. */
    public Job onReplicaElectedFor(String lock) {
        return new Job(name, pause, firstPause, lock, runsAtShutdown, work);
    }

    /** The job runs once more after the last call has been answered, to save what is only in memory. */
    public Job alsoAtShutdown() {
        return new Job(name, pause, firstPause, election, true, work);
    }
}
