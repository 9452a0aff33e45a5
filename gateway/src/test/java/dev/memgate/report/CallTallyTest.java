package dev.memgate.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Gateway;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.springframework.r2dbc.core.DatabaseClient;
import tools.jackson.databind.node.ObjectNode;

class CallTallyTest {

    private static final Gateway GATEWAY = Gateway.shared();

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();

    @Test
    void sumsThatCouldNotBeWrittenWaitForTheNextTry() {
        var sums = new PendingSums<String, Long>(Long::sum);
        DatabaseClient database = GATEWAY.bean(DatabaseClient.class);
        List<Long> tried = new ArrayList<>();
        BiFunction<String, Long, ObjectNode> row = (key, count) -> {
            tried.add(count);
            return Json.object();
        };

        sums.add("a", 2L);
        assertThatThrownBy(() -> sums.write(database.sql("SELECT :rows FROM missing_table"), row)
                        .block())
                .hasMessageContaining("missing_table");
        sums.add("a", 3L);
        sums.write(database.sql("SELECT :rows"), row).block();
        sums.write(database.sql("SELECT :rows"), row).block();

        assertThat(tried).containsExactly(2L, 5L);
    }

    @Test
    void pruningDropsOldCountsAndAMembersLeastRecentTags() {
        UUID member = team.member("ana").id();
        GATEWAY.sql(
                "INSERT INTO tag_use SELECT ?, ?, 't' || i, 1, 0, now() - i * interval '1 hour' FROM generate_series(1, 510) i",
                team.id(),
                member);
        GATEWAY.sql(
                "INSERT INTO tag_use VALUES (?, gen_random_uuid(), 'old', 1, 0, now() - interval '91 days')",
                team.id());
        GATEWAY.sql(
                "INSERT INTO call_count SELECT step, now() - interval '2 hours', ?, 'captures', 1 FROM unnest(ARRAY[60, 1800]) step",
                team.id());

        GATEWAY.bean(CallTally.class).prune().block();

        assertThat(GATEWAY.sql("SELECT tag FROM tag_use WHERE team_id = ?", team.id()))
                .hasSize(500)
                .extracting(row -> row.get("tag"))
                .contains("t500")
                .doesNotContain("t501", "old");
        assertThat(GATEWAY.sql("SELECT step_seconds FROM call_count WHERE team_id = ?", team.id()))
                .containsExactly(Map.of("step_seconds", 1800));
    }
}
