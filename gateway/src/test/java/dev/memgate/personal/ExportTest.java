package dev.memgate.personal;

import static dev.memgate.personal.Scene.GATEWAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExportTest {
    @Test
    void anAdminGetsAllThatIsHeldButNothingOfAPrivateDocumentsContent() {
        var scene = new Scene("default");
        scene.ana
                .http()
                .put("/hooks/links/omp_project_0123456789abcdef", Map.of("remote", "git@example.com:a/b.git"))
                .expect(200);

        List<FakeUpstream.Request> fetchedByHer = fetchesOf(scene.transcript);

        String file = GATEWAY.admin()
                .get("/api/people/" + scene.leaving.personId() + "/export")
                .expect(200)
                .text();

        Map<String, List<JsonNode>> lines = file.lines()
                .map(Json.MAPPER::readTree)
                .collect(Collectors.groupingBy(line -> line.path("type").asString()));
        assertThat(lines).containsKeys("session", "tagUse", "writeUsage", "privateSide");
        assertThat(values(lines.get("person"), "name")).containsExactly(scene.name);
        assertThat(values(lines.get("role"), "team")).containsExactly(scene.team.name());
        assertThat(values(lines.get("token"), "machine")).containsExactly(scene.machine);
        assertThat(values(lines.get("link"), "tag")).containsExactly("omp_project_0123456789abcdef");
        assertThat(values(lines.get("document"), "id")).containsExactly(scene.transcript, scene.note);
        assertThat(values(lines.get("text"), "text")).containsExactly(scene.topic + " deploys run on Tuesdays");
        assertThat(values(lines.get("event"), "action")).contains("invitation.accept", "document.add", "person.export");
        assertThat(file).endsWith("{\"type\":\"end\"}\n").doesNotContain(scene.secret, scene.token, "Bo's");
        assertThat(fetchesOf(scene.transcript)).isNotEmpty().isEqualTo(fetchedByHer);
        assertThat(GATEWAY.admin()
                        .get("/api/documents/" + scene.note + "/exposure")
                        .json()
                        .path("certain")
                        .toString())
                .contains("admin token");
    }

    @Test
    void itHasTheirTextThatOnlyANotesHistoryStillHolds() {
        var scene = new Scene("default");
        scene.team
                .person(Admin.unique("Olga"), "owner")
                .api()
                .put(scene.team.path() + "/memories/" + scene.note, Map.of("text", "Olga's words", "version", 1))
                .expect(200);
        Agent.eventually(() -> assertThat(FakeUpstream.shared().documentsContaining(scene.topic + " deploys"))
                .isEmpty());

        assertThat(GATEWAY.admin()
                        .get("/api/people/" + scene.leaving.personId() + "/export")
                        .expect(200)
                        .text())
                .containsOnlyOnce("deploys run on Tuesdays")
                .doesNotContain("Olga's words");
    }

    private static List<FakeUpstream.Request> fetchesOf(String documentId) {
        return FakeUpstream.shared().requests(documentId).stream()
                .filter(request -> request.contains("\"content\":true"))
                .toList();
    }

    private static List<String> values(List<JsonNode> lines, String key) {
        return lines.stream().map(line -> line.path(key).asString()).toList();
    }
}
