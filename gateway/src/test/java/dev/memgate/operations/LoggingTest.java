package dev.memgate.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Logs;
import dev.memgate.testing.Reply;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class LoggingTest {

    private static final String PRIVATE = "hunter2";

    private final LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());

    /** Log settings belong to the JVM, and the shared gateway will not set them again. */
    @AfterEach
    void quieten() {
        logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.WARN);
        logging.setLogLevel("dev.memgate", LogLevel.INFO);
    }

    @Test
    void logsRequestIdsAndNothingThatWasSentEvenAtTheFinestLevel(CapturedOutput output) {
        try (var gateway = Gateway.start(Map.of("MEMGATE_LOG_LEVEL", "DEBUG"), TrialRoutes.class)) {
            logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.TRACE);
            Client client = gateway.client("sm_" + PRIVATE).with("Cookie", "session=" + PRIVATE);

            Reply crashed = client.post("/trial/throw?q=" + PRIVATE, PRIVATE).expect(500);
            Reply unknown = client.post("/nowhere/" + PRIVATE, "{\"" + PRIVATE).expect(404);
            assertThat(client.post("/trial/bind", PRIVATE).status()).isGreaterThanOrEqualTo(500);
            client.get("/" + PRIVATE.repeat(2_000)).expect(414);
            LoggerFactory.getLogger("some.library").error("First\nsecond", new IllegalStateException(PRIVATE));
            quieten();

            assertThat(Logs.written(output))
                    .doesNotContain(PRIVATE)
                    .contains("requestId=%s method=POST route=/trial status=500"
                            .formatted(crashed.header("x-request-id")))
                    .contains("requestId=%s method=POST route=/nowhere status=404"
                            .formatted(unknown.header("x-request-id")))
                    .contains(
                            "First second exception=java.lang.IllegalStateException at [dev.memgate.operations.LoggingTest");
        }
    }

    @Test
    void callsAreServedWhileNobodyReadsTheLogAndTheGapIsMarked(CapturedOutput output) {
        try (var gateway = Gateway.start(Map.of("MEMGATE_LOG_LEVEL", "DEBUG"))) {
            Agent ana = Agent.of(gateway, Admin.of(gateway).team(Map.of()).member("ana"));
            FunctionCounter dropped =
                    gateway.bean(MeterRegistry.class).get("memgate.log.dropped").functionCounter();
            double droppedBefore = dropped.count();

            PrintStream flowing = System.out;
            var stall = new CompletableFuture<Void>();
            System.setOut(new PrintStream(flowing) {
                @Override
                public void write(byte[] bytes, int offset, int length) {
                    stall.join();
                    super.write(bytes, offset, length);
                }
            });
            try {
                ana.delivered(ana.save("main", "quince"));
                IntStream.range(0, 10_100)
                        .forEach(line -> LoggerFactory.getLogger("some.library").warn("Filler"));

                assertThat(ana.recall("main", "quince")).containsExactly("quince");
                assertThat(dropped.count()).isGreaterThanOrEqualTo(droppedBefore + 100);
            } finally {
                stall.complete(null);
                System.setOut(flowing);
            }

            assertThat(Logs.written(output))
                    .contains("route=/v3/documents status=200")
                    .containsOnlyOnce("Dropped %.0f lines here".formatted(dropped.count() - droppedBefore));
        }
    }
}
