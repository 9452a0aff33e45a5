package dev.memgate.access.isolation;

import static dev.memgate.access.isolation.DoorRequest.delete;
import static dev.memgate.access.isolation.DoorRequest.get;
import static dev.memgate.access.isolation.DoorRequest.post;
import static dev.memgate.access.isolation.DoorRequest.tool;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.web.util.UriUtils;

/** How each thing is said at each door: legacy, v5, MCP, hooks and {@code /api}. */
final class Doors {

    /** Every text holds this word, so that one search can find them all. */
    static final String WORD = "pelican";

    enum Writer {
        LEGACY,
        V5,
        CONVERSATION,
        HOOK,
        MEMORIES,
        MCP,
        CONSOLE,
        IMPORT
    }

    private Doors() {}

    static DoorRequest write(Writer writer, Seat seat, ModelPolicy policy, ModelWrite write) {
        String tag = write.tag();
        Map<String, Object> metadata = write.mark().metadata;
        List<Map<String, String>> turns = write.text()
                .lines()
                .map(line -> Map.of("role", "user", "content", line))
                .toList();
        return switch (writer) {
            case LEGACY -> post("/v3/documents", legacyItem(write));
            case V5 -> post(namespace(tag) + "/document", v5Item(write));
            case CONVERSATION ->
                post(
                        "/v4/conversations",
                        Map.of("containerTag", tag, "conversationId", write.customId(), "messages", turns));
            case HOOK -> post("/hooks/capture", withId("sessionId", write, Map.of("tag", tag, "turns", turns)));
            case MEMORIES ->
                post(
                        "/v4/memories",
                        Map.of(
                                "containerTag",
                                tag,
                                "memories",
                                List.of(Map.of("content", write.text(), "metadata", metadata))));
            case MCP ->
                tool(
                        "add_memory",
                        write.mark().personal()
                                ? Map.of("containerTag", tag, "content", write.text(), "scope", "personal")
                                : Map.of("containerTag", tag, "content", write.text()));
            case CONSOLE -> post(pool(seat, policy.writesTo(tag)) + "/memories", Map.of("text", write.text()));
            case IMPORT ->
                post(
                        importPath(seat, tag),
                        Map.of(
                                "id",
                                write.customId(),
                                "text",
                                write.text(),
                                "metadata",
                                metadata,
                                "shared",
                                write.origin() != ModelWrite.Origin.PRIVATE_IMPORT));
        };
    }

    /** The v5 route takes one tag, which is the first write's. */
    static DoorRequest batch(boolean v5, List<ModelWrite> writes) {
        return v5
                ? post(
                        namespace(writes.get(0).tag()) + "/document/batch",
                        Map.of("documents", writes.stream().map(Doors::v5Item).toList()))
                : post(
                        "/v3/documents/batch",
                        Map.of(
                                "documents",
                                writes.stream().map(Doors::legacyItem).toList()));
    }

    /** The reads that go by memories, and so leave out what is forgotten. */
    static List<DoorRequest> recalls(Seat seat, String tag, ModelPolicy.Pool pool) {
        return List.of(
                search(tag, WORD, 100),
                post(
                        "/v4/search",
                        Map.of("containerTag", tag, "q", WORD, "threshold", 0, "limit", 100, "searchMode", "hybrid")),
                post("/v3/search", Map.of("containerTag", tag, "q", WORD, "limit", 100)),
                post("/v4/profile", Map.of("containerTag", tag, "q", WORD)),
                post("/v4/memories/list", Map.of("containerTag", tag, "limit", 100)),
                post("/v4/memories/forget-matching", Map.of("containerTag", tag, "query", WORD, "dryRun", true)),
                post(namespace(tag) + "/search", Map.of("query", WORD, "limit", 100)),
                post(namespace(tag) + "/profile", Map.of()),
                post(namespace(tag) + "/list/memories", Map.of()),
                tool("search_memory", Map.of("containerTag", tag, "query", WORD, "includeProfile", true)),
                tool("search_all_spaces", Map.of("query", WORD)),
                tool("get_profile", Map.of("containerTag", tag)),
                tool("list_memories", Map.of("containerTag", tag)),
                post("/hooks/recall", Map.of("tag", tag, "prompt", WORD, "maxChars", 50_000)),
                post("/hooks/recall", Map.of("tag", tag, "prompt", WORD)),
                post(pool(seat, pool) + "/search", Map.of("query", WORD)),
                post(own(seat) + "/search", Map.of("query", WORD)));
    }

    static List<DoorRequest> lists(Seat seat, String tag, ModelPolicy.Pool pool) {
        return List.of(
                post("/v3/documents/list", Map.of("containerTag", tag, "includeContent", true)),
                get("/v3/documents/processing"),
                post(namespace(tag) + "/list/documents", Map.of("include", Map.of("content", true))),
                post(namespace(tag) + "/list/chunks", Map.of()),
                tool("list_documents", Map.of("containerTag", tag)),
                get(pool(seat, pool) + "/memories?limit=10"),
                get(own(seat) + "/memories?limit=10"));
    }

    /** The routes that give a document's text by its id alone. */
    static List<DoorRequest> gets(Seat seat, String id) {
        return List.of(
                get("/v3/documents/" + id),
                tool("get_document", Map.of("documentId", id)),
                get(seat.team.path() + "/memories/" + id));
    }

    /** Every route that takes the id of a document or a memory. */
    static List<DoorRequest> naming(Seat seat, String tag, String id) {
        Map<String, Object> ids = Map.of("ids", List.of(id));
        List<DoorRequest> requests = new ArrayList<>(gets(seat, id));
        requests.addAll(List.of(
                get("/v3/documents/" + id + "/chunks"),
                post("/v3/search", Map.of("q", WORD, "docId", id)),
                DoorRequest.of("PATCH", "/v3/documents/" + id, Map.of("content", "x")),
                DoorRequest.of("PATCH", "/v4/memories", Map.of("containerTag", tag, "id", id, "newContent", "x")),
                delete("/v3/documents/" + id),
                DoorRequest.of("DELETE", "/v3/documents/bulk", ids),
                DoorRequest.of("DELETE", "/v4/memories", Map.of("containerTag", tag, "id", id)),
                get(namespace(tag) + "/document/" + id),
                get(namespace(tag) + "/memories/" + id),
                DoorRequest.of("PATCH", namespace(tag) + "/document/" + id, Map.of("content", "x")),
                DoorRequest.of("DELETE", namespace(tag) + "/document", ids),
                DoorRequest.of("DELETE", namespace(tag) + "/memories", ids),
                tool("forget_memory", Map.of("containerTag", tag, "id", id, "confirm", true)),
                tool("edit_memory", Map.of("id", id, "content", "x")),
                tool("get_history", Map.of("id", id)),
                tool("flag_memory", Map.of("id", id, "reason", "x")),
                tool("add_memory", Map.of("supersedes", id, "content", "x")),
                delete(seat.team.path() + "/memories/" + id)));
        return requests;
    }

    /** What owners and members can learn about calls and documents, none of which may hold any text. */
    static List<DoorRequest> records(Seat seat, String id) {
        return List.of(
                get("/api/audit/events"),
                get("/api/audit/events.csv?document=" + id),
                get("/api/me/calls"),
                get("/api/documents/" + id),
                get("/api/documents/" + id + "/exposure"),
                get(seat.team.path() + "/receipts"));
    }

    static DoorRequest search(String tag, String query, int limit) {
        return post("/v4/search", Map.of("containerTag", tag, "q", query, "threshold", 0, "limit", limit));
    }

    static String importPath(Seat seat, String tag) {
        return seat.team.path() + "/import?tag=" + UriUtils.encode(tag, UTF_8);
    }

    static String namespace(String tag) {
        return "/ns/" + UriUtils.encode(tag, UTF_8);
    }

    static String pool(Seat seat, ModelPolicy.Pool pool) {
        return seat.team.path() + "/pools/" + pool.label();
    }

    static String own(Seat seat) {
        return "/api/me/teams/" + seat.team.name();
    }

    private static Map<String, Object> legacyItem(ModelWrite write) {
        return withId(
                "customId",
                write,
                Map.of("containerTag", write.tag(), "content", write.text(), "metadata", write.mark().metadata));
    }

    private static Map<String, Object> v5Item(ModelWrite write) {
        return withId("id", write, Map.of("content", write.text(), "metadata", write.mark().metadata));
    }

    private static Map<String, Object> withId(String key, ModelWrite write, Map<String, Object> fields) {
        Map<String, Object> body = new TreeMap<>(fields);
        if (!write.customId().isEmpty()) {
            body.put(key, write.customId());
        }
        return body;
    }
}
