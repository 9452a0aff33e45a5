package dev.memgate.call;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteTurnsTest {

    private final Gateway gateway = Gateway.shared();

    @Test
    void oneTeamsStalledWritesLeaveConnectionsForAnother() throws SQLException {
        Admin.TestTeam flooding = Admin.of(gateway).team();
        Agent flooder = Agent.of(gateway, flooding.member("ana"));
        Agent other = Agent.of(gateway, Admin.of(gateway).team().member("bo"));
        flooder.save("main", "first");
        List<CompletableFuture<Reply>> flood;

        try (var lock = gateway.connection();
                var statement = lock.prepareStatement("SELECT FROM write_usage WHERE team_id = ? FOR UPDATE")) {
            lock.setAutoCommit(false);
            statement.setObject(1, flooding.id());
            statement.execute();
            flood = IntStream.range(0, 30)
                    .mapToObj(i -> flooder.http().sendAsync("POST", "/v3/documents", Map.of("content", "turn " + i)))
                    .toList();
            eventually(() -> assertThat(waitingForLocks()).hasSize(5));

            other.delivered(other.save("main", "quince"));

            assertThat(other.recall("main", "quince")).containsExactly("quince");
            assertThat(waitingForLocks()).hasSize(5);
        }
        flood.forEach(reply -> reply.join().expect(200));
    }

    private List<Map<String, Object>> waitingForLocks() {
        return gateway.sql(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
    }
}
