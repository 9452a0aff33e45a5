package dev.memgate.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A short request cannot make the gateway keep much more than the team's limits allow. */
class MetadataCostTest {

    private static final String LONG = "lorem ipsum ".repeat(5_000);

    private final Admin.TestTeam team = Admin.of(Gateway.shared()).team(Map.of("store", "local"));
    private final Agent ana = Agent.of(Gateway.shared(), team.member("ana"));

    @Test
    void inheritedMetadataCountsForEachDocument() {
        assertThat(code(batch(200, Map.of("metadata", Map.of("k", LONG))))).isEqualTo("too_large");

        team.policy(Map.of("store", "local", "limits", Map.of("writeMegabytesPerDay", 1)));
        assertThat(code(batch(20, Map.of("metadata", Map.of("k", LONG))))).isEqualTo("write_budget_spent");
        batch(10, Map.of("metadata", Map.of("k", LONG))).expect(200);
        assertThat(code(batch(10, Map.of("metadata", Map.of("j", LONG))))).isEqualTo("write_budget_spent");
    }

    @Test
    void aPatchOfMetadataCountsForEachPart() {
        List<Map<String, String>> turns = IntStream.range(0, 20)
                .mapToObj(i -> Map.of("content", "turn " + i, "customId", "s"))
                .toList();
        ana.http().post("/v3/documents/batch", Map.of("documents", turns)).expect(200);

        team.policy(Map.of("store", "local", "limits", Map.of("writeMegabytesPerDay", 1)));
        assertThat(code(patch(LONG))).isEqualTo("write_budget_spent");
        team.policy(Map.of("store", "local", "limits", Map.of("backlog", 10)));
        assertThat(code(patch("short"))).isEqualTo("backlog_full");
    }

    @Test
    void appendingCannotGrowMetadataWithoutEnd() {
        Stream.of("a", "b", "c")
                .forEach(key -> ana.add(Map.of("content", key, "customId", "s", "metadata", Map.of(key, LONG))));

        assertThat(ana.get("s").path("metadata").propertyNames()).containsExactly("c");
    }

    @Test
    void theSameTextAboutAnotherDayIsNoRetry() {
        assertThat(ana.add(Map.of("content", "No news", "documentDate", "2026-01-01")))
                .isNotEqualTo(ana.add(Map.of("content", "No news", "documentDate", "2026-01-02")));
    }

    private Reply batch(int items, Map<String, Object> inherited) {
        Map<String, Object> body = new HashMap<>(inherited);
        body.put("documents", Collections.nCopies(items, "text"));
        return ana.http().post("/v3/documents/batch", body);
    }

    private Reply patch(String value) {
        return ana.http().patch("/v3/documents/s", Map.of("metadata", Map.of("k", value)));
    }

    private static String code(Reply reply) {
        return reply.json().path("code").asString();
    }
}
