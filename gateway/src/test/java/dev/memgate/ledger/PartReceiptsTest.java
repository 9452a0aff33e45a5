package dev.memgate.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartReceiptsTest {

    private static final Instant LATER = Instant.parse("2999-01-01T00:00:00Z");

    private final Gateway gateway = Gateway.shared();

    @Test
    void oneCheckGivesEachPartItsOwnProgressAndRevivesNone() {
        Agent agent = Agent.of(
                gateway, Admin.of(gateway).team(Map.of("store", "local")).member("ana"));
        List<String> ids = Stream.of("DELIVERED", "DELIVERED", "DELIVERED", "DELIVERED", "DELETED")
                .map(state -> {
                    String id = agent.delivered(agent.save("main", Agent.marker(), Map.of())) + "-1";
                    gateway.sql("UPDATE part SET state = ? WHERE id = ?", state, id);
                    return id;
                })
                .toList();
        PartReceipts receipts = gateway.bean(PartReceipts.class);

        receipts.checked(List.of(
                        PartReceipts.Progress.ended(ids.get(0), PartState.PROCESSED, 3),
                        PartReceipts.Progress.ended(ids.get(1), PartState.EMPTY, 0),
                        PartReceipts.Progress.pending(ids.get(2), true, LATER),
                        PartReceipts.Progress.pending(ids.get(3), false, LATER),
                        PartReceipts.Progress.ended(ids.get(4), PartState.PROCESSED, 1)))
                .block();
        receipts.checked(List.of(PartReceipts.Progress.pending(ids.get(2), false, LATER)))
                .block();

        assertThat(ids.stream().map(this::receipt))
                .containsExactly("PROCESSED 3", "EMPTY 0", "DELIVERED t 2999", "DELIVERED 2999", "DELETED");
    }

    private Object receipt(String id) {
        return gateway.sql("""
                SELECT concat_ws(' ', state, memory_count, searchable, extract(year FROM next_check_at AT TIME ZONE 'UTC')) AS receipt
                FROM part WHERE id = ?""", id).get(0).get("receipt");
    }
}
