package dev.memgate.jobs;

import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Where background work does its long computations, so that they delay no call and never take every processor. */
public final class HeavyWork {

    /** For {@code publishOn} and {@code subscribeOn}. Work waits its turn here, so it must not wait for I/O. */
    public static final Scheduler THREADS = Schedulers.newBoundedElastic(
            Math.max(2, Runtime.getRuntime().availableProcessors() / 2),
            Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE,
            "heavy-work",
            60,
            true);

    private HeavyWork() {}
}
