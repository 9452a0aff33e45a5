package dev.memgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** An approval ends only when the store has answered, which a test need not wait long for. */
public final class Approving {
    private Approving() {}

    public static void awaitOutcomes(Gateway gateway, Admin.TestTeam team) {
        Agent.eventually(() -> {
            gateway.sql(
                    "UPDATE part SET next_check_at = now() WHERE next_check_at > now() AND side_id IN (SELECT id FROM side WHERE team_id = ?)",
                    team.id());
            assertThat(gateway.sql(
                            "SELECT FROM approval a JOIN document d ON d.id = a.document_id WHERE d.team_id = ? AND NOT ended",
                            team.id()))
                    .isEmpty();
        });
    }
}
