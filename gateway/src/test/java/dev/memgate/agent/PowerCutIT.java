package dev.memgate.agent;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.GatewayProcess;
import dev.memgate.testing.QuickStart;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's quick start on the jar, and then a power cut. */
class PowerCutIT {

    @Test
    void theQuickStartWorksAndWhatWasSavedSurvivesAKill(@TempDir Path directory) {
        try (var gateway = GatewayProcess.start(Map.of("MEMGATE_RECALL_DEADLINE", "20s"))) {
            var quickStart = new QuickStart(gateway, directory);
            quickStart.makeTheTeamAndItsMemories();
            quickStart.assertEachAgentRecallsWhatTheReadmeShows();

            String token =
                    new Admin(gateway.admin()).team().member("me").token().secret();
            var me = new Agent(gateway.client(token));
            me.delivered(me.save(REPOSITORY, "The build queue is called quince."));
            String deleted = me.delivered(me.save(REPOSITORY, "The old queue was called medlar."));
            me.http().delete("/v3/documents/" + deleted).expect(204);
            me.save(REPOSITORY, "The mail queue is called damson.", TRANSCRIPT);

            ProcessHandle postgres = gateway.postgres().orElseThrow();
            gateway.kill();
            postgres.destroyForcibly();
            postgres.onExit().join();
            gateway.restart();

            eventually(() -> assertThat(me.recall(REPOSITORY, "What is the queue called?"))
                    .containsExactlyInAnyOrder(
                            "The build queue is called quince.", "The mail queue is called damson."));
        }
    }
}
