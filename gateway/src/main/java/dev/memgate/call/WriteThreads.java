package dev.memgate.call;

import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Keeps the hashing, slicing and screening of long text off the event loops. */
public final class WriteThreads {

    private static final int LARGE_WRITE = 64 * 1024;

    private WriteThreads() {}

    public static Scheduler forBytes(long bytes) {
        return bytes > LARGE_WRITE ? Schedulers.boundedElastic() : Schedulers.immediate();
    }
}
