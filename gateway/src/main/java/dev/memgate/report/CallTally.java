package dev.memgate.report;

import dev.memgate.http.DetachedWork;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Counts calls in memory and writes the sums in the background, so that no call waits for it. */
@Component
@RequiredArgsConstructor
public class CallTally implements JobOwner {

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final CallCounts calls;
    private final TagUses tags;
    private final TokenClients clients;
    private final NoteUses notes;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(Duration.ofSeconds(5), "save counts of calls", this::write)
                        .alsoAtShutdown(),
                Job.every(Duration.ofMinutes(10), "drop old counts of calls", this::prune)
                        .firstAfter(Duration.ofMinutes(1)));
    }

    public void count(FinishedCall call) {
        Instant now = clock.instant();
        calls.count(call, now);
        tags.count(call, now);
        clients.count(call, now);
        notes.count(call, now);
    }

    /** For a call that failed before anything but its team was known. */
    public void countFailure(UUID teamId) {
        calls.countFailure(teamId, clock.instant());
    }

    /** Writes what this process has counted, for a report that is about to be read. It never fails. */
    public Mono<Void> settle() {
        return write().timeout(PATIENCE).onErrorComplete();
    }

    /** The sums leave memory when the write starts, so it goes on even if its subscriber gives up. */
    private Mono<Void> write() {
        Mono<Void> writing = Mono.whenDelayError(calls.write(), tags.write(), clients.write(), notes.write())
                .subscribeOn(Schedulers.boundedElastic());
        return Mono.defer(() -> DetachedWork.outcomeOf(writing.toFuture()));
    }

    Mono<Void> prune() {
        return calls.prune(clock.instant()).then(tags.prune(clock.instant())).then(notes.prune());
    }
}
