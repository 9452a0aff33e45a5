package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.operations.TrialRoutes;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Relay;
import dev.memgate.testing.Reply;
import dev.memgate.testing.TestDatabase;
import io.r2dbc.pool.ConnectionPool;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The database goes away behind a relay. Were a call to hang instead of failing, the client would give up on it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OutageTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int POOL_SIZE = 4;

    private final TestDatabase database = TestDatabase.create();
    private Relay relay;
    private Gateway gateway;
    private Client client;

    @BeforeAll
    void start() throws IOException {
        relay = new Relay(database.address().host(), database.address().port());
        gateway = Gateway.start(
                Map.of(
                        "MEMGATE_DATABASE_URL", database.url("127.0.0.1", relay.port()),
                        "MEMGATE_DATABASE_CONNECTIONS", Integer.toString(POOL_SIZE),
                        "MEMGATE_DATABASE_TIMEOUT", "3s"),
                TrialRoutes.class);
        client = gateway.anonymous();
    }

    @AfterAll
    void stop() throws IOException {
        gateway.close();
        relay.close();
        database.close();
    }

    @Test
    void refusesCallsWhileTheDatabaseIsDownAndRecovers() {
        survives(relay::refuse);
    }

    @Test
    void refusesCallsWhileTheDatabaseHangsAndRecovers() {
        survives(relay::swallow);
    }

    @Test
    void isNotReadyWhileTheDatabaseIsReadOnlyAndSaysSo() throws SQLException {
        Mono<Void> write =
                gateway.bean(DatabaseClient.class).sql("DELETE FROM invitation").then();
        String alter = "ALTER DATABASE " + database.address().database();
        try (Connection operator = database.address().dataSource().getConnection()) {
            operator.createStatement().execute(alter + " SET default_transaction_read_only = on");
            try {
                relay.refuse();
                await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 503);
                relay.pass();
                await().atMost(PATIENCE)
                        .until(() -> client.get("/v3/health").text().contains("is read-only"));
                client.get("/v3/health").expect(503);
                assertThatThrownBy(write::block).hasMessageContaining("read-only");
            } finally {
                operator.createStatement().execute(alter + " RESET default_transaction_read_only");
            }
        }

        await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 200);
        write.block();
    }

    @Test
    void failsNoCallForAnOutageThatIsOver() {
        await().atMost(PATIENCE).until(() -> burst().stream().allMatch(reply -> reply.status() == 200));
        relay.refuse();
        await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 503);
        relay.pass();
        await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 200);

        client.get("/trial/transaction").expect(200);
    }

    @Test
    void losesNoConnectionToCallersThatGiveUp() {
        Mono<Void> work = gateway.bean(DatabaseClient.class)
                .sql("select pg_sleep(0.002)")
                .then()
                .as(gateway.bean(TransactionalOperator.class)::transactional);

        Flux.range(0, 1_000)
                .flatMap(i -> work.timeout(Duration.ofNanos(i % 100 * 100_000L)).onErrorComplete(), POOL_SIZE * 2)
                .blockLast();

        awaitAnIdlePool();
        await().atMost(PATIENCE)
                .until(() -> gateway.sql(
                                "select 1 from pg_stat_activity where datname = current_database() and state like 'idle in%'")
                        .isEmpty());
    }

    @Test
    void aTransactionThatIsGivenUpAsItBeginsSwallowsNoLaterWrite() {
        Mono<Void> write = gateway.bean(DatabaseClient.class)
                .sql("insert into written values (true)")
                .then();
        Mono<Void> abandoned = Mono.<Void>never().as(gateway.bean(TransactionalOperator.class)::transactional);
        gateway.sql("create table written (it boolean)");

        for (int writes = 1; writes <= POOL_SIZE * 10; writes++) {
            Disposable caller = abandoned.subscribe();
            // Spreads the moment of giving up over the round trip of BEGIN.
            LockSupport.parkNanos(writes * 10_000L);
            caller.dispose();
            write.block();

            assertThat(gateway.sql("table written")).hasSize(writes);
        }
        awaitAnIdlePool();
    }

    private void survives(Runnable outage) {
        JobLeadership leadership = gateway.bean(JobLeadership.class);
        await().atMost(PATIENCE).until(() -> leadership.holds("outage"));
        await().atMost(PATIENCE).until(() -> burst().stream().allMatch(reply -> reply.status() == 200));

        outage.run();

        assertThat(burst())
                .allSatisfy(reply -> assertThat(
                                reply.expect(503).json().path("code").asString())
                        .isEqualTo("database_unavailable"));
        await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 503);
        client.get("/livez").expect(200);
        client.get("/trial/query").expect(503);
        assertThat(leadership.holds("outage")).isFalse();

        relay.pass();

        await().atMost(PATIENCE).until(() -> client.get("/v3/health").status() == 200);
        await().atMost(PATIENCE).until(() -> burst().stream().allMatch(reply -> reply.status() == 200));
        await().atMost(PATIENCE).until(() -> leadership.holds("outage"));
        awaitAnIdlePool();
    }

    private void awaitAnIdlePool() {
        await("no connection is lost to the pool")
                .atMost(PATIENCE)
                .until(() -> gateway.bean(ConnectionPool.class)
                                .getMetrics()
                                .orElseThrow()
                                .acquiredSize()
                        == 0);
    }

    /** More calls at once than there are connections. */
    private List<Reply> burst() {
        return IntStream.range(0, POOL_SIZE * 3)
                .mapToObj(i -> client.sendAsync("GET", i % 2 == 0 ? "/trial/query" : "/trial/transaction", null))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
