package dev.memgate.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.UUID;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;

/** The log is written by a thread of its own, so a test must wait for it. */
public final class Logs {

    private Logs() {}

    /** The output, once it holds every line that was logged before this call. */
    public static String written(CapturedOutput output) {
        String mark = UUID.randomUUID().toString();
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            LoggerFactory.getLogger(Logs.class).error(mark);
            return output.getAll().contains(mark);
        });
        return output.getAll();
    }
}
