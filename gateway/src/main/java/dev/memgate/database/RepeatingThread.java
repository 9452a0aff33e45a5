package dev.memgate.database;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import lombok.extern.slf4j.Slf4j;

/** Repeats a blocking task on a thread of its own. */
@Slf4j
final class RepeatingThread implements AutoCloseable {

    private final Semaphore wakeUps = new Semaphore(0);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean closed;

    RepeatingThread(String name, Duration pause, Runnable task) {
        var thread = new Thread(() -> repeat(pause, task), name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Cuts the pause short. */
    void wake() {
        wakeUps.release();
    }

    /** Waits for a run that is under way. */
    @Override
    public void close() {
        closed = true;
        wake();
        ended.join();
    }

    private void repeat(Duration pause, Runnable task) {
        try {
            while (pause(pause)) {
                try {
                    task.run();
                } catch (RuntimeException e) {
                    log.error("{} failed", Thread.currentThread().getName(), e);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ended.complete(true);
        }
    }

    private boolean pause(Duration pause) throws InterruptedException {
        if (wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
        }
        return !closed;
    }
}
