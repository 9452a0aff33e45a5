package dev.memgate.agent;

import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The local store knows no relatives, so the released replies do not hold these shapes. */
class RelatedMemoriesTest {
    private static final String JS_TIME = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z";

    @Test
    void eachDialectGivesARelativeInItsOwnShape() {
        Gateway gateway = Gateway.shared();
        Agent ana = Agent.of(gateway, Admin.of(gateway).team().member("ana"));
        String word = marker();
        ana.delivered(ana.save("main", "The " + word + " is red.\nBananas are yellow."));
        var legacy =
                Map.of("containerTag", "main", "q", word, "threshold", 0, "include", Map.of("relatedMemories", true));
        var v5 = Map.of("query", word, "searchMode", "memories", "threshold", 0, "include", Map.of("related", true));

        JsonNode related =
                ana.http().post("/v4/search", legacy).expect(200).json().at("/results/0/context/related/0");
        JsonNode sibling =
                ana.http().post("/ns/main/search", v5).expect(200).json().at("/results/0/included/related/siblings/0");

        assertThat(related.propertyNames())
                .containsExactlyInAnyOrder("relation", "version", "memory", "metadata", "updatedAt");
        assertThat(sibling.propertyNames())
                .containsExactlyInAnyOrder("id", "relation", "version", "memory", "metadata", "system");
        assertThat(List.of(related, sibling))
                .allMatch(each -> each.path("memory").asString().contains("Bananas"));
        assertThat(related.path("updatedAt").asString())
                .matches(JS_TIME)
                .isEqualTo(sibling.at("/system/updatedAt").asString());
    }
}
