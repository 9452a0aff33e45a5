package dev.memgate.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Gateway;
import dev.memgate.testing.RawRequest;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.SmartLifecycle;
import org.springframework.r2dbc.core.DatabaseClient;

class ShutdownTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A worker whose last act needs the database. */
    static class Worker implements SmartLifecycle {

        private final DatabaseClient database;
        private volatile boolean running;

        Worker(DatabaseClient database) {
            this.database = database;
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            database.sql("create table last_words ()").then().block();
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    @Test
    void finishesCallsInFlightAndStopsWorkersBeforeTheDatabase() throws Exception {
        try (var gateway = Gateway.start(Map.of(), TrialRoutes.class, Worker.class)) {
            CompletableFuture<Reply> call;
            CompletableFuture<Void> stopping;
            try (Connection blocker = gateway.connection();
                    Statement statement = blocker.createStatement()) {
                statement.execute("select pg_advisory_lock(" + TrialRoutes.LOCK + ")");
                call = gateway.anonymous().sendAsync("GET", "/trial/wait", null);
                await().atMost(PATIENCE)
                        .until(() -> !gateway.sql(
                                        "select 1 from pg_locks where objid = " + TrialRoutes.LOCK + " and not granted")
                                .isEmpty());

                stopping = CompletableFuture.runAsync(gateway::stop, task -> new Thread(task).start());

                await().atMost(PATIENCE)
                        .untilAsserted(() -> assertThatThrownBy(
                                        () -> gateway.anonymous().get("/livez"))
                                .isInstanceOf(UncheckedIOException.class));
                assertThat(call).isNotDone();
            }
            call.join().expect(200);
            stopping.join();
            assertThat(gateway.sql("select 1 from pg_tables where tablename = 'last_words'"))
                    .hasSize(1);
        }
    }

    @Test
    void aConnectionThatIsBusyWhileTheGatewayStopsDoesNotOutliveIt() {
        var answered = new AtomicInteger();
        try (var gateway = Gateway.start(Map.of())) {
            List<CompletableFuture<Void>> clients = Stream.generate(() -> CompletableFuture.runAsync(
                            () -> callUntilCutOff(gateway.url(), answered), task -> new Thread(task).start()))
                    .limit(8)
                    .toList();
            await().atMost(PATIENCE).until(() -> answered.get() > 200);

            gateway.stop();

            await().atMost(PATIENCE).until(() -> clients.stream().allMatch(CompletableFuture::isDone));
        }
    }

    private static void callUntilCutOff(String origin, AtomicInteger answered) {
        try (var call = RawRequest.open(origin, "GET /livez", "Accept: */*", 0)) {
            while (call.status() > 0) {
                answered.incrementAndGet();
                call.send("GET /livez HTTP/1.1\r\nHost: gateway\r\n\r\n".getBytes(UTF_8));
            }
        } catch (IOException expected) {
            // The gateway has closed the connection.
        }
    }
}
