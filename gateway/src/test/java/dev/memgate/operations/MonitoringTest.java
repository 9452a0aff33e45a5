package dev.memgate.operations;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Redis;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Holds the alert rules and the dashboard to what a running gateway serves. */
class MonitoringTest {

    private static final Path ROOT = Path.of("..");
    private static final String METRICS_TOKEN = "metrics-token-0123456789abcdef012345";

    private static Scrape scrape;

    /** Most series appear only once something has happened, so this has each kind of thing happen. */
    @BeforeAll
    static void scrapeAfterTraffic() throws IOException {
        try (var redis = Redis.start();
                var upstream = FakeUpstream.start();
                var gateway = Gateway.start(Map.ofEntries(
                        Map.entry("MEMGATE_METRICS_TOKEN", METRICS_TOKEN),
                        Map.entry("MEMGATE_REDIS_URL", redis.url()),
                        Map.entry("MEMGATE_RECALL_DEADLINE", "20s"),
                        Map.entry("MEMGATE_BREAKER_WINDOW", "4"),
                        Map.entry("MEMGATE_UPSTREAM_URL", upstream.url()),
                        Map.entry("MEMGATE_UPSTREAM_KEY", FakeUpstream.KEY)))) {
            Admin admin = Admin.of(gateway);
            Agent agent = Agent.of(gateway, admin.team().member("ana"));
            agent.delivered(agent.save("notes", "The build queue is called quince."));
            agent.http().post("/v4/profile", Map.of("containerTag", "notes")).expect(200);

            var oneRecall = Map.of("limits", Map.of("recallPerMinute", 1, "recallBurst", 1));
            Agent limited = Agent.of(gateway, admin.team(oneRecall).member("bo"));
            eventually(() -> search(limited).expect(429));

            Fault outage = upstream.inject(Fault.status(500).onReads());
            eventually(() -> assertThat(search(agent).text()).contains("is not calling it"));
            outage.close();

            // The gateway obeys a 429 by refusing later recalls itself.
            upstream.inject(Fault.status(429).retryAfter(60));
            eventually(() -> search(agent).expect(429));
            search(agent).expect(429);

            eventually(() -> assertThat(metrics(gateway)).contains("memgate_outbox_depth{"));
            scrape = new Scrape(metrics(gateway));
        }
        // A call's outcome can be any error code, and ErrorsPageTest holds that page to the code.
        errorCodes("[45]..").forEach(code -> scrape.allow("memgate_calls_total", "outcome", code));
    }

    @Test
    void alertsUseOnlyWhatTheGatewayServes() throws IOException {
        assertThat(alerts())
                .isNotEmpty()
                .allSatisfy(alert -> assertThat(scrape.unknownIn(
                                alert.path("expr").asString(),
                                alert.at("/annotations/summary").asString()))
                        .as(alert.path("alert").asString())
                        .isEmpty());
    }

    @Test
    void theDashboardUsesOnlyWhatTheGatewayServes() throws IOException {
        JsonNode dashboard = Json.MAPPER.readTree(read("helm/files/dashboard.json"));

        assertThat(dashboard.findParents("expr"))
                .isNotEmpty()
                .allSatisfy(target -> assertThat(scrape.unknownIn(
                                target.path("expr").asString(),
                                target.path("legendFormat").asString()))
                        .isEmpty());
        assertThat(dashboard.path("templating").findValuesAsString("query"))
                .filteredOn(query -> query.startsWith("label_values"))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(scrape.unknownIn(query, "")).isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            memgate_call_total{job="memgate"}                                ; ''               ; memgate_call_total
            rate(memgate_calls_total[5m])                                    ; ''               ; memgate_calls_total
            memgate_database_up{team="widgets"}                              ; ''               ; team
            memgate_calls_total{outcome=~"internal|backlogged"}              ; ''               ; backlogged
            sum by (upstream) (memgate_calls_total{job="memgate"})           ; ''               ; upstream
            memgate_calls_total{job="memgate"}                               ; {{lane}}         ; lane
            sum by (team) (memgate_calls_total{job="memgate"})               ; {{$labels.route}}; route
            """)
    void aMistakenQueryIsCaught(String query, String text, String unknown) {
        assertThat(scrape.unknownIn(query, text)).containsExactly(unknown);
    }

    @Test
    void failingCallsAreEveryServerErrorThatAnAgentCanGet() throws IOException {
        String rule = alerts().stream()
                .filter(alert -> alert.path("alert").asString().equals("MemgateCallsFailing"))
                .findFirst()
                .orElseThrow()
                .path("expr")
                .asString();

        assertThat(errorCodes("5.."))
                .filteredOn(code -> !rule.matches("(?s).*[\"|]" + code + "[\"|].*"))
                .as("only a browser that is signing in gets this")
                .containsExactly("provider_unavailable");
    }

    @Test
    void everyAlertHasARunbookEntryAndAUnitTest() throws IOException {
        List<String> names =
                alerts().stream().map(alert -> alert.path("alert").asString()).toList();

        assertThat(read("docs/runbook.md").lines().filter(line -> line.startsWith("### ")))
                .map(heading -> heading.substring("### ".length()))
                .containsExactlyElementsOf(names);
        assertThat(yaml(".ci/alerts.test.yaml").findParents("alertname"))
                .filteredOn(test -> !test.path("exp_alerts").isEmpty())
                .map(test -> test.path("alertname").asString())
                .hasSameElementsAs(names);
    }

    private static Reply search(Agent agent) {
        return agent.http().post("/v4/search", Map.of("containerTag", "notes", "q", marker()));
    }

    private static String metrics(Gateway gateway) {
        return gateway.client(METRICS_TOKEN).get("/metrics").expect(200).text();
    }

    private static List<String> errorCodes(String status) throws IOException {
        return read("docs/api.md")
                .lines()
                .filter(line -> line.matches("\\| " + status + " \\|.*"))
                .map(line -> line.split("`", -1)[1])
                .toList();
    }

    private static List<JsonNode> alerts() throws IOException {
        return yaml("helm/files/alerts.yaml").findParents("expr");
    }

    private static JsonNode yaml(String file) throws IOException {
        return Json.MAPPER.valueToTree(new Yaml().load(read(file)));
    }

    private static String read(String file) throws IOException {
        return Files.readString(ROOT.resolve(file));
    }
}
