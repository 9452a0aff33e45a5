package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Gateway;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

class DatabaseTest {

    private final Gateway gateway = Gateway.shared();

    @Test
    void isReadyWithoutACredential() {
        assertThat(gateway.anonymous()
                        .get("/v3/health")
                        .expect(200)
                        .json()
                        .path("status")
                        .asString())
                .isEqualTo("ok");
    }

    @Test
    void foldsCaseBeyondAscii() {
        assertThat(gateway.sql("select lower('ÉΩЖ') as folded")).containsExactly(Map.of("folded", "éωж"));
    }

    @Test
    void aSmallTableIsAnalysedOnceItGrows() {
        gateway.sql("CREATE TABLE growing (n integer) WITH (autovacuum_enabled = false)");
        try {
            gateway.sql("ANALYZE growing");
            gateway.sql("INSERT INTO growing SELECT generate_series(1, 1000)");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(
                                    gateway.sql("SELECT reltuples::int FROM pg_class WHERE relname = 'growing'"))
                            .containsExactly(Map.of("reltuples", 1000)));
        } finally {
            gateway.sql("DROP TABLE growing");
        }
    }

    @Test
    void rollsBackAFailedTransaction() {
        DatabaseClient database = gateway.bean(DatabaseClient.class);
        Mono<Void> work =
                database.sql("create table rolled_back ()").then().then(Mono.error(new ArithmeticException()));

        assertThatThrownBy(gateway.bean(TransactionalOperator.class).transactional(work)::block)
                .isInstanceOf(ArithmeticException.class);
        assertThat(gateway.sql("select 1 from pg_tables where tablename = 'rolled_back'"))
                .isEmpty();
    }
}
