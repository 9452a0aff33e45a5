package dev.memgate.incident;

import static dev.memgate.incident.Scene.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.guard.LeakedValue;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SweepTest {

    private final String value = "open " + Agent.marker();

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void findsTheValueInTextAndMetadataButNotInPrivatePools(String store) {
        var scene = new Scene(store);
        scene.note(scene.ana, "sound");
        String inText = scene.note(scene.mallory, "the door says " + value);
        String inMetadata = scene.bo.delivered(scene.bo.save(TAG, "plain", Map.of("hint", value)));
        scene.transcript(scene.ana, value);
        scene.quarantine("documentId", inText);

        JsonNode sweep = scene.sweep(" " + value + "\r\n", false);

        assertThat(Scene.texts(sweep.path("found"))).containsExactlyInAnyOrder(inText, inMetadata);
        assertThat(sweep.path("unread")).isEmpty();
        assertThat(List.of(sweep.path("checked").asInt(), sweep.path("total").asInt()))
                .containsExactly(3, 3);
    }

    @Test
    void theValueIsKeptNowhereAndSentNowhere() {
        var scene = new Scene("default");
        scene.note(scene.ana, "sound");

        assertThat(scene.sweep(value, true).path("checked").asInt()).isOne();

        assertThat(FakeUpstream.shared().requests(value)).isEmpty();
        for (var table : Gateway.shared().sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
            String sql = "SELECT 1 FROM %s whole WHERE strpos(whole::text, ?) > 0".formatted(table.get("tablename"));
            assertThat(Gateway.shared().sql(sql, value)).as(sql).isEmpty();
        }
        // Sealed events are compressed, so the tables would not show it there.
        assertThat(Gateway.shared()
                        .admin()
                        .get("/api/audit/events?action=sweep.start")
                        .text())
                .contains("sweep.start")
                .doesNotContain(value);
    }

    @Test
    void readsWhatIsStillQueuedAndNamesWhatTheStoreDoesNotGive() {
        var scene = new Scene("default");
        FakeUpstream upstream = FakeUpstream.shared();
        try (var slow = upstream.inject(Fault.notFoundAfterWrite().containing(scene.word));
                var down = upstream.inject(Fault.status(503).onWrites().containing(value))) {
            String missing = scene.note(scene.ana, "sound");
            String queued = scene.bo.save(TAG, value);

            JsonNode sweep = scene.sweep(value, false);

            assertThat(Scene.texts(sweep.path("found"))).containsExactly(queued);
            assertThat(Scene.texts(sweep.path("unread"))).containsExactly(missing);
        }
    }

    @Test
    void goesOnPastAPageAndAcrossTheCutInALongWrite() {
        var scene = new Scene("local");
        List<Map<String, String>> notes = IntStream.range(0, 130)
                .mapToObj(i -> Map.of("content", "note " + i))
                .toList();
        scene.ana
                .http()
                .post("/v3/documents/batch", Map.of("containerTag", TAG, "documents", notes))
                .expect(200);
        String cut = scene.bo.save(TAG, "ab ".repeat(299_997) + value);
        assertThat(scene.get("/api/documents/" + cut).path("writes")).hasSize(2);

        JsonNode sweep = scene.sweep(value, false);

        assertThat(Scene.texts(sweep.path("found"))).containsExactly(cut);
        assertThat(sweep.path("checked").asInt()).isEqualTo(131);
    }

    @Test
    void waitsOutAnOutage() {
        var scene = new Scene("default");
        String note = scene.note(scene.ana, value);
        try (var outage = FakeUpstream.shared()
                .inject(Fault.status(503)
                        .on(request -> request.contains(note) && request.contains("\"content\""))
                        .times(2))) {
            assertThat(Scene.texts(scene.sweep(value, false).path("found"))).containsExactly(note);
        }
    }

    @Test
    void oneWhoseProcessFellSilentIsReportedAsInterrupted() {
        var scene = new Scene("local");
        String id = scene.sweep(value, false).path("id").asString();

        Gateway.shared()
                .sql(
                        "UPDATE sweep SET state = 'RUNNING', updated_at = now() - interval '2 minutes' WHERE id::text = ?",
                        id);

        assertThat(scene.get("/api/sweeps/" + id).path("state").asString()).isEqualTo("interrupted");
    }

    @Test
    void theScanAgreesWithAPlainSearch() {
        var random = new Random(5);
        Function<Integer, String> text = length ->
                random.ints(length, 0, 5).mapToObj(i -> i == 0 ? "b" : "a").collect(Collectors.joining());
        for (int i = 0; i < 2000; i++) {
            String wanted = text.apply(8 + random.nextInt(4));
            String haystack = text.apply(40);

            assertThat(LeakedValue.read(JsonFields.of(Json.object().put("value", wanted), ""))
                            .isIn(haystack))
                    .as("%s in %s", wanted, haystack)
                    .isEqualTo(haystack.contains(wanted));
        }
    }
}
