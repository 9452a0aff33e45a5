package dev.memgate.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Gateway;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.r2dbc.core.DatabaseClient;

class CallTallyTest {

    private static final Gateway GATEWAY = Gateway.shared();

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();

    @Test
    void sumsThatCouldNotBeWrittenWaitForTheNextTry() {
        var sums = new PendingSums<String, Long>(Long::sum);
        DatabaseClient database = GATEWAY.bean(DatabaseClient.class);
        GATEWAY.sql("CREATE TABLE written_sums (written text)");
        var insert = database.sql("INSERT INTO written_sums VALUES (:rows)");

        sums.add("a", 2L);
        assertThatThrownBy(() -> sums.write(database.sql("SELECT :rows FROM missing_table"))
                        .block())
                .hasMessageContaining("missing_table");
        sums.add("a", 3L);
        sums.write(insert).block();
        sums.write(insert).block();

        assertThat(GATEWAY.sql("SELECT written FROM written_sums"))
                .containsExactly(Map.of("written", "[{\"key\":\"a\",\"value\":5}]"));
        GATEWAY.sql("DROP TABLE written_sums");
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
