package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** A member's plugin, speaking the legacy dialect. */
public record Agent(Client http) {

    public static final String REPOSITORY = "repo_widgets__f60ecdb16e5e8e82";
    public static final Map<String, Object> TRANSCRIPT =
            Map.of("type", "session_turn", "sm_scope", "personal", "sm_capture_mode", "automatic");

    public static Agent of(Gateway gateway, Admin.TestMember member) {
        return new Agent(gateway.client(member.token().secret()));
    }

    /** One word that no other test uses, and that stemming leaves alone. */
    public static String marker() {
        return "q" + UUID.randomUUID().toString().replace("-", "").substring(0, 14) + "x";
    }

    /** Waits generously, since a passing test never uses the time. */
    public static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .untilAsserted(assertion);
    }

    public String save(String tag, String content) {
        return save(tag, content, Map.of());
    }

    public String save(String tag, String content, Map<String, Object> metadata) {
        return add(Map.of("containerTag", tag, "content", content, "metadata", metadata));
    }

    public String append(String tag, String customId, String content) {
        return add(Map.of("containerTag", tag, "content", content, "customId", customId));
    }

    /** Sends a whole conversation, as its client does after each turn. */
    public String converse(String tag, String id, String... turns) {
        List<Map<String, String>> messages = Stream.of(turns)
                .map(turn -> Map.of("role", "user", "content", turn))
                .toList();
        return http.post("/v4/conversations", Map.of("containerTag", tag, "conversationId", id, "messages", messages))
                .expect(200)
                .json()
                .path("id")
                .asString();
    }

    public String add(Map<String, Object> body) {
        return http.post("/v3/documents", body).expect(200).json().path("id").asString();
    }

    public JsonNode get(String id) {
        return http.get("/v3/documents/" + id).expect(200).json();
    }

    /** Waits until the store has every part of the document. */
    public String delivered(String id) {
        eventually(() -> assertThat(states(id)).isNotEmpty().doesNotContain("accepted", "failed"));
        return id;
    }

    public List<String> states(String id) {
        return get(id).at("/memgate/receipts").findValuesAsString("state");
    }

    public JsonNode hits(String tag, String query) {
        return http.post("/v4/search", Map.of("containerTag", tag, "q", query, "threshold", 0, "limit", 50))
                .expect(200)
                .json()
                .path("results");
    }

    public List<String> recall(String tag, String query) {
        return hits(tag, query).findValuesAsString("memory");
    }

    public JsonNode list(String tag) {
        return http.post(
                        "/v3/documents/list",
                        Map.of("containerTags", List.of(tag), "includeContent", true, "limit", 100))
                .expect(200)
                .json()
                .path("memories");
    }

    /** All that the reading routes of both dialects show under a tag. */
    public String everything(String tag, String query) {
        String namespace = "/ns/" + URLEncoder.encode(tag, UTF_8).replace("+", "%20");
        Map<String, Object> search = Map.of("containerTag", tag, "q", query, "threshold", 0, "searchMode", "hybrid");
        return Stream.of(
                        http.sendAsync("POST", "/v4/search", search),
                        http.sendAsync("POST", "/v3/search", search),
                        http.sendAsync("POST", "/v4/profile", search),
                        http.sendAsync(
                                "POST", "/v3/documents/list", Map.of("containerTag", tag, "includeContent", true)),
                        http.sendAsync("POST", "/v4/memories/list", Map.of("containerTag", tag)),
                        http.sendAsync(
                                "POST",
                                "/v4/memories/forget-matching",
                                Map.of("containerTag", tag, "query", query, "dryRun", true)),
                        http.sendAsync(
                                "POST",
                                namespace + "/search",
                                Map.of("query", query, "include", Map.of("documents", true))),
                        http.sendAsync("POST", namespace + "/profile", "{}"),
                        http.sendAsync(
                                "POST", namespace + "/list/documents", Map.of("include", Map.of("content", true))),
                        http.sendAsync("POST", namespace + "/list/chunks", "{}"),
                        http.sendAsync("POST", namespace + "/list/memories", "{}"))
                .map(reply -> reply.join().expect(200).text())
                .collect(Collectors.joining("\n"));
    }
}
