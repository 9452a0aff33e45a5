package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LeadershipTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void oneReplicaHoldsAJobUntilItGoesAway() {
        try (var database = TestDatabase.create()) {
            var connections = new DatabaseConnections(database.address(), PATIENCE);
            try (var heartbeat = new DatabaseHeartbeat(
                            database.address(), connections, new ConnectionCheck("select true", ""), PATIENCE);
                    var second = new JobLeadership(database.address(), heartbeat, PATIENCE)) {
                try (var first = new JobLeadership(database.address(), heartbeat, PATIENCE)) {
                    await().atMost(PATIENCE).until(() -> first.holds("delivery"));

                    second.holds("delivery");
                    // Winning a job that it asked for later shows that it has had its try at the first.
                    await().atMost(PATIENCE).until(() -> second.holds("sealing"));
                    await().atMost(PATIENCE).until(() -> second.holds("pruning"));
                    assertThat(second.holds("delivery")).isFalse();
                    assertThat(first.holds("delivery")).isTrue();
                }
                await().atMost(PATIENCE).until(() -> second.holds("delivery"));
            }
        }
    }
}
