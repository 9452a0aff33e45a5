package dev.memgate.incident;

import static dev.memgate.incident.Scene.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What people see through routes that several roles may call. */
class IncidentRolesTest {

    private static final String CONFIDENCE = "my salary talk went badly";

    private final Scene scene = new Scene("local");
    private final Client owner = scene.team.person("Olga", "owner").api();
    private final Browser pia = scene.team.person("Pia", "member");
    private final Agent piasAgent = new Agent(Gateway.shared().client(pia.connect("codex", "pia-laptop")));

    @Test
    void anOwnerCanHideAPrivateDocumentButNotReadProbeOrDestroyIt() {
        String transcript = scene.transcript(piasAgent, CONFIDENCE);
        String team = scene.team.path();

        owner.post(team + "/private-looks", Map.of("documentId", transcript, "reason", "Curious"))
                .expect(403);
        owner.post(team + "/sweeps", Map.of("value", CONFIDENCE, "includePrivate", true, "reason", "Curious"))
                .expect(403);
        owner.post("/api/purges", Map.of("documentIds", List.of(transcript), "reason", "Curious"))
                .expect(403);
        assertThat(piasAgent.recall(TAG, "salary")).hasSize(1);

        String adminsSweep =
                "/api/sweeps/" + scene.sweep(CONFIDENCE, true).path("id").asString();
        assertThat(owner.get(adminsSweep).expect(200).text()).doesNotContain(transcript);
        assertThat(scene.get(adminsSweep).toString()).contains(transcript);

        owner.post("/api/quarantines", Map.of("documentId", transcript, "reason", "Poisoned"))
                .expect(200);
        assertThat(piasAgent.recall(TAG, "salary")).isEmpty();
    }

    @Test
    void anOwnerLiftsTheirOwnQuarantineButNotOneThatAnAdminImposedOrJoined() {
        List<String> notes = Stream.of("own", "admin's", "joined")
                .map(text -> scene.note(scene.mallory, text))
                .toList();
        Function<String, String> impose =
                id -> owner.post("/api/quarantines", Map.of("documentId", id, "reason", "Odd"))
                        .expect(200)
                        .json()
                        .path("id")
                        .asString();
        String own = impose.apply(notes.get(0));
        String admins = scene.quarantine("documentId", notes.get(1));
        String joined = impose.apply(notes.get(2));
        scene.quarantine("documentId", notes.get(2));

        owner.delete("/api/quarantines/" + own).expect(204);
        owner.delete("/api/quarantines/" + admins).expect(403);
        owner.delete("/api/quarantines/" + joined).expect(403);

        assertThat(scene.bo.recall(TAG, scene.word)).containsExactly(scene.word + " own");
    }

    @Test
    void aMemberIsShownWhoLookedIntoTheirPoolAndWhy() {
        String transcript = scene.transcript(piasAgent, CONFIDENCE);

        scene.post(scene.team.path() + "/private-looks", Map.of("documentId", transcript, "reason", "Case 12"));

        JsonNode look =
                pia.api().get("/api/me/private-looks").expect(200).json().at("/looks/0");
        assertThat(Stream.of("createdBy", "reason", "documentId")
                        .map(key -> look.path(key).asString()))
                .containsExactly("admin token", "Case 12", transcript);
        assertThat(owner.get("/api/me/private-looks").json().path("looks")).isEmpty();
    }

    @Test
    void inTheAuditLogAnOwnerSeesTheirTeamAndAMemberThemselves() {
        var elsewhere = new Scene("local");
        for (Agent agent : List.of(piasAgent, scene.ana, elsewhere.bo)) {
            agent.recall(TAG, "anything");
        }
        String own = "&team=" + scene.team.name();

        assertThat(searchers(owner, own)).containsExactly("ana", "Pia");
        assertThat(searchers(owner, "&team=" + elsewhere.team.name())).isEmpty();
        assertThat(searchers(owner, "&member=bo")).isEmpty();
        assertThat(searchers(pia.api(), own)).containsExactly("Pia");
        assertThat(searchers(pia.api(), own + "&member=ana")).isEmpty();
        assertThat(pia.api()
                        .get("/api/audit/events.csv?action=memory.search" + own)
                        .text())
                .contains("pia-laptop")
                .doesNotContain("ana-laptop");
    }

    private static List<String> searchers(Client as, String filters) {
        return as.get("/api/audit/events?action=memory.search" + filters)
                .expect(200)
                .json()
                .findValuesAsString("member");
    }
}
