package dev.memgate.jobs;

import dev.memgate.http.FailureReports;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs every {@link Job}. Runs of one job never overlap, and one that fails is logged and tried again after its pause. */
@Component
@RequiredArgsConstructor
@Slf4j
public class JobScheduler implements SmartLifecycle {

    /** It stops after the web server, so that the runs at shutdown see the last calls. */
    public static final int PHASE = 0;

    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(5);

    private final List<JobOwner> owners;
    private final JobElection election;
    private final Map<String, String> failing = new ConcurrentHashMap<>();
    private volatile @Nullable Disposable loops;

    @Override
    public void start() {
        loops = Disposables.composite(owners.stream()
                .flatMap(owner -> owner.jobs().stream())
                .map(this::repeat)
                .toList());
    }

    @Override
    public void stop() {
        Disposable running = loops;
        loops = null;
        if (running != null) {
            running.dispose();
            Flux.fromIterable(owners)
                    .flatMap(owner -> Flux.fromIterable(owner.jobs())
                            .filter(Job::runsAtShutdown)
                            .concatMap(this::run))
                    .take(SHUTDOWN_PATIENCE)
                    .blockLast();
        }
    }

    @Override
    public boolean isRunning() {
        return loops != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private Disposable repeat(Job job) {
        return Mono.delay(job.firstPause())
                .thenMany(run(job).then(Mono.delay(job.pause())).repeat())
                .subscribe();
    }

    private Mono<Void> run(Job job) {
        return Mono.defer(() -> job.election() == null || election.holds(job.election())
                        ? job.work().get()
                        : Mono.empty())
                .then()
                .doOnSuccess(done -> failing.remove(job.name()))
                .doOnError(failure -> report(job, FailureReports.describe(failure)))
                .onErrorComplete();
    }

    /** An outage fails every run in the same way, so only the first of a series is a warning. */
    private void report(Job job, String cause) {
        log.atLevel(cause.equals(failing.put(job.name(), cause)) ? Level.DEBUG : Level.WARN)
                .log("The job to {} failed, and will be tried again: {}", job.name(), cause);
    }
}
