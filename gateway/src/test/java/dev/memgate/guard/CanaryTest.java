package dev.memgate.guard;

import static dev.memgate.testing.Agent.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.agent.AgentDoor;
import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Logs;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.yaml.snakeyaml.Yaml;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** Sends one secret by every way into every agent route, with debug logs on, and then looks for it everywhere. */
@ExtendWith(OutputCaptureExtension.class)
class CanaryTest {
    private static final String CANARY = new Corpus(16).fill("{hex:40}");

    /** Short and in lower case, so that it passes for a name wherever one is checked. */
    private static final String AS_KEY = "dop_v1_" + CANARY;

    private static final String IN_URL = "postgres://app:" + CANARY + "@db/shop";

    /** The gateway keeps no MCP stream or session. */
    private static final List<String> REFUSED = List.of("GET /mcp", "DELETE /mcp");

    record Doors(List<AgentDoor> all) {}

    private final LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
    private final List<Reply> replies = new ArrayList<>();

    @AfterEach
    void quieten() {
        logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.WARN);
        logging.setLogLevel("dev.memgate", LogLevel.INFO);
    }

    @Test
    void theSecretIsInNoUpstreamRequestTableLogErrorOrExport(CapturedOutput log) throws IOException {
        JsonNode routes = routes();
        try (var upstream = FakeUpstream.start();
                var gateway = Gateway.start(variables(upstream), Doors.class)) {
            assertThat(routes.propertyNames())
                    .as("routes in routes.yaml")
                    .containsExactlyInAnyOrderElementsOf(served(gateway));
            logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.DEBUG);
            logging.setLogLevel("dev.memgate", LogLevel.DEBUG);

            sendEverywhere(agent(gateway, "default"), routes, AS_KEY);
            sendEverywhere(agent(gateway, "local"), routes, IN_URL);
            gateway.client(AS_KEY)
                    .with("x-sm-source", AS_KEY)
                    .post("/v4/search", IN_URL)
                    .expect(401);
            // Queued writes are encrypted, so they are judged by what they deliver.
            eventually(() -> assertThat(gateway.sql("SELECT 1 FROM outbox")).isEmpty());
            String export = gateway.admin().get("/api/audit/export").expect(200).text();

            assertClean("upstream requests", upstream.requests().stream().map(Object::toString), "[REDACTED:");
            assertClean("tables", rows(gateway), "postgres://app:[REDACTED:password]@db/shop");
            assertClean("errors", errors(), "[REDACTED:");
            assertClean("the export", export.lines(), "removed.secret:password");
            assertClean("the log", Logs.written(log).lines(), "status=400");
        }
    }

    private void sendEverywhere(Agent agent, JsonNode routes, String secret) {
        Client withHeaders = agent.http();
        for (String header : List.of(
                "x-sm-source",
                "User-Agent",
                "X-Forwarded-For",
                "x-request-id",
                "x-stainless-retry-count",
                "Cookie",
                "traceparent")) {
            withHeaders = withHeaders.with(header, secret);
        }
        // Nothing succeeds once the token has revoked itself.
        Comparator<String> revocationLast = Comparator.comparing("DELETE /self/token"::equals);
        for (String route :
                routes.propertyNames().stream().sorted(revocationLast).toList()) {
            for (JsonNode body : routes.get(route)) {
                Sample sample = Sample.of(route, body, stored(agent, route, body));
                // With the secret in the headers alone the call succeeds, so the others differ from a good one.
                Reply good = sample.send(withHeaders);
                assertThat(good.status())
                        .as("%s", good)
                        .isIn(REFUSED.contains(route) ? List.of(405) : List.of(200, 201, 202, 204));

                sample = Sample.of(route, body, stored(agent, route, body));
                replies.addAll(Flux.fromIterable(sample.carrying(secret))
                        .flatMap(
                                carrier -> Mono.fromSupplier(() -> carrier.send(agent.http()))
                                        .subscribeOn(Schedulers.boundedElastic()),
                                6)
                        .collectList()
                        .block());
                for (String malformed : List.of("{\"content\": \"" + secret, "{\"q\": " + secret + "}")) {
                    replies.add(agent.http().send(sample.method(), sample.path(), malformed));
                }
            }
        }
    }

    /** Stores something for the request to name, if it needs that. */
    private static Map<String, String> stored(Agent agent, String route, JsonNode body) {
        var values = new HashMap<>(Map.of("namespace", "t", "tag", "omp_project_e6ada38639c22e58"));
        if (route.contains("{id}") || body.toString().matches(".*(\\$|is stored).*")) {
            String document = agent.delivered(agent.add(Map.of(
                    "containerTag", "t", "content", "Kafka is stored.", "metadata", Map.of("n", Agent.marker()))));
            var ofDocument = Map.of("containerTag", "t", "q", "Kafka is stored.", "threshold", 0, "limit", 1);
            String memory = await().atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .until(
                            () -> agent.http()
                                    .post("/v4/search", ofDocument)
                                    .json()
                                    .at("/results/0/id")
                                    .asString(""),
                            id -> !id.isEmpty());
            values.putAll(Map.of(
                    "document", document, "memory", memory, "id", route.contains("memories") ? memory : document));
        }
        return values;
    }

    /** The witness shows that the place was really reached. */
    private static void assertClean(String place, Stream<String> contents, String witness) {
        List<String> all = contents.toList();
        String asBytes = HexFormat.of().formatHex(CANARY.getBytes(UTF_8));
        assertThat(all.stream()
                        .filter(text -> text.toLowerCase(Locale.ROOT).contains(CANARY.substring(0, 16))
                                || text.contains(asBytes)))
                .as(place)
                .isEmpty();
        assertThat(all.stream().anyMatch(text -> text.contains(witness)))
                .as("%s show %s", place, witness)
                .isTrue();
    }

    private Stream<String> errors() {
        assertThat(replies).noneMatch(reply -> reply.status() == 500 || reply.status() == 429);
        return replies.stream()
                .filter(reply -> reply.status() >= 400 || reply.text().contains("\"error\""))
                .map(reply -> reply.response().headers() + reply.text());
    }

    private static Stream<String> rows(Gateway gateway) {
        return gateway.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()").stream()
                .map(table -> table.get("tablename"))
                .flatMap(table -> gateway.sql("SELECT '%s' || t::text AS row FROM %1$s t".formatted(table)).stream())
                .map(row -> row.get("row").toString());
    }

    private static List<String> served(Gateway gateway) {
        return gateway.bean(Doors.class).all().stream()
                .flatMap(door -> door.routes().stream())
                .filter(route -> route.method() != null)
                .map(route -> route.method() + " /" + String.join("/", route.segments()))
                .toList();
    }

    private static JsonNode routes() throws IOException {
        try (InputStream file = CanaryTest.class.getResourceAsStream("/guard/routes.yaml")) {
            return Json.MAPPER.valueToTree(new Yaml().<Map<String, Object>>load(file));
        }
    }

    private static Agent agent(Gateway gateway, String store) {
        var limits = Map.of("recallPerMinute", 100_000, "recallBurst", 10_000, "teamRecallPerMinute", 100_000);
        return Agent.of(
                gateway,
                Admin.of(gateway)
                        .team(Map.of("store", store, "fileUploads", true, "limits", limits))
                        .member("ana"));
    }

    private static Map<String, String> variables(FakeUpstream upstream) {
        return Map.of(
                "MEMGATE_UPSTREAM_URL",
                upstream.url(),
                "MEMGATE_UPSTREAM_KEY",
                FakeUpstream.KEY,
                "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
                "1000000",
                "MEMGATE_RECALL_DEADLINE",
                "20s");
    }
}
