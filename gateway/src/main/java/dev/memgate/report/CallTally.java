package dev.memgate.report;

import dev.memgate.http.DetachedWork;
import dev.memgate.http.FailureReports;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Counts calls in memory and writes the sums in the background, so that no call waits for it. */
@Component
@RequiredArgsConstructor
public class CallTally implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(CallTally.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final CallCounts calls;
    private final TagUses tags;
    private final TokenClients clients;
    private final Clock clock;
    private volatile boolean running;

    public void count(FinishedCall call) {
        Instant now = clock.instant();
        calls.count(call, now);
        tags.count(call, now);
        clients.count(call, now);
    }

    /** Writes what this process has counted, for a report that is about to be read. It never fails. */
    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    public Mono<Void> settle() {
        Mono<Void> writing = Mono.whenDelayError(calls.write(), tags.write(), clients.write())
                .doOnError(failure -> log.warn("Counts of calls not saved yet: {}", FailureReports.describe(failure)))
                .subscribeOn(Schedulers.boundedElastic());
        // The sums have left memory by then, so the write goes on when its reader gives up.
        return Mono.defer(() -> DetachedWork.outcomeOf(writing.toFuture()))
                .timeout(PATIENCE)
                .onErrorComplete();
    }

    @Scheduled(initialDelay = 1, fixedDelay = 10, timeUnit = TimeUnit.MINUTES)
    Mono<Void> prune() {
        return Mono.defer(() -> calls.prune(clock.instant()).then(tags.prune(clock.instant())))
                .doOnError(failure ->
                        log.warn("Old counts of calls not dropped yet: {}", FailureReports.describe(failure)))
                .onErrorComplete();
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        settle().block();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Stops after the web server has drained, so that the last calls are counted too. */
    @Override
    public int getPhase() {
        return 0;
    }
}
