package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** How few upstream calls recall costs, and what it answers when the upstream cannot. */
class RecallCacheTest {

    private static final String USER = "opencode_user_b5fc85e55755f9e0";

    private final FakeUpstream upstream = FakeUpstream.shared();
    private final Admin.TestTeam team = Admin.of(Gateway.shared()).team();
    private final Agent ana = Agent.of(Gateway.shared(), team.member("ana"));
    private final String word = marker();

    @Test
    void theFirstMessageOfAnOpencodeSessionCostsSevenCallsColdAndNoneAgain() {
        settled(
                ana.save(USER, word + " user"),
                ana.save(REPOSITORY, word + " shared"),
                ana.save(REPOSITORY, word + " private", TRANSCRIPT));
        int before = calls();

        assertThat(firstMessage()).contains(word + " user", word + " shared", word + " private");
        assertThat(calls() - before).isEqualTo(7);
        firstMessage();
        assertThat(calls() - before).isEqualTo(7);
    }

    @Test
    void anAnswerKeptWithoutItsDocumentsIsNotGivenToACallThatAsksForThem() {
        String id = ana.save("main", word + " one", Map.of("topic", "lunch"));
        settled(id);
        Map<String, Object> search = new HashMap<>(Map.of("containerTag", "main", "q", word, "threshold", 0));
        assertThat(ana.http().post("/v4/search", search).json().at("/results/0").propertyNames())
                .contains("memory")
                .doesNotContain("documents");

        search.put("include", Map.of("documents", true));
        JsonNode document = ana.http().post("/v4/search", search).json().at("/results/0/documents/0");

        assertThat(document.path("id").asString()).isEqualTo(id);
        assertThat(document.at("/metadata/topic").asString()).isEqualTo("lunch");
    }

    @Test
    void aPoolNeverWrittenToCostsNothing() {
        assertThat(ana.everything(REPOSITORY, word)).contains("\"results\":[]");
        assertThat(calls()).isZero();
    }

    @Test
    void aWriteOrAPolicyChangeEndsReuse() {
        settled(ana.save("main", word + " one"));
        assertThat(ana.recall("main", word)).hasSize(1);

        settled(ana.save("main", word + " two"));
        assertThat(ana.recall("main", word)).hasSize(2);

        int before = calls();
        team.policy(Map.of("captures", "shared"));
        ana.recall("main", word);
        assertThat(calls()).isEqualTo(before + 1);
    }

    @Test
    void whatTheUpstreamProcessesLaterIsNotMaskedByTheCache() {
        String id;
        try (var slow = upstream.inject(Fault.staysProcessing().containing(word))) {
            id = ana.delivered(ana.save("main", word));
            assertThat(ana.recall("main", word)).isEmpty();
        }
        settled(id);

        assertThat(ana.recall("main", word)).containsExactly(word);
    }

    @Test
    void anOutageGivesTheLastAnswerMarkedStaleLessWhatWasDeletedSince() {
        ana.save("main", word + " kept");
        String doomed = ana.delivered(ana.save("main", word + " doomed"));
        assertThat(ana.recall("main", word)).hasSize(2);

        try (var outage = upstream.inject(Fault.status(503).containing(team.name() + ":"))) {
            ana.http().delete("/v3/documents/" + doomed).expect(204);
            Reply stale = search("main", word).expect(200);
            assertThat(stale.header("x-memgate-stale")).isEqualTo("true");
            assertThat(stale.json().findValuesAsString("memory")).containsExactly(word + " kept");

            assertThat(search("main", "never asked").expect(503).header("x-should-retry"))
                    .isEqualTo("false");
        }
    }

    @Test
    void anAnswerFromBeforeAConfirmedDeleteIsNeverServedStale() {
        String id = ana.delivered(ana.save("main", word));
        assertThat(ana.http()
                        .post("/v4/profile", Map.of("containerTag", "main"))
                        .text())
                .contains(word);
        ana.http().delete("/v3/documents/" + id).expect(204);
        eventually(() -> assertThat(Gateway.shared().sql("SELECT id FROM outbox WHERE document_id = ?", id))
                .isEmpty());

        try (var outage = upstream.inject(Fault.status(503).containing(team.name() + ":"))) {
            assertThat(ana.http()
                            .post("/v4/profile", Map.of("containerTag", "main"))
                            .text())
                    .doesNotContain(word);
        }
    }

    @Test
    void whenOneSideFailsTheOtherIsTheAnswerMarkedPartial() {
        ana.delivered(ana.save(REPOSITORY, word + " shared"));
        ana.delivered(ana.save(REPOSITORY, word + " private", TRANSCRIPT));
        String sharedSide =
                upstream.documentsContaining(word + " shared").get(0).namespace();

        try (var outage = upstream.inject(Fault.status(503).containing(sharedSide))) {
            Reply partial = search(REPOSITORY, word).expect(200);
            assertThat(partial.header("x-memgate-partial")).isEqualTo("true");
            assertThat(partial.json().findValuesAsString("memory")).containsExactly(word + " private");
        }
    }

    @Test
    void aCachedAnswerIsAuditedForEachWhoGetsIt() {
        String id = ana.save(REPOSITORY, word);
        settled(id);
        ana.recall(REPOSITORY, word);
        int before = calls();

        new Agent(Agent.of(Gateway.shared(), team.member("bo")).http().with("x-sm-source", "opencode"))
                .recall(REPOSITORY, word);

        assertThat(calls()).isEqualTo(before);
        String event = Gateway.shared()
                .admin()
                .get("/api/audit/events?team=" + team.name())
                .expect(200)
                .json()
                .at("/events/0")
                .toString();
        assertThat(event).contains("\"bo\"", "memory.search", id, REPOSITORY).doesNotContain(word);
    }

    private String firstMessage() {
        String path = "_project_cbe17bb4ae8837e8";
        String email = "_user_b5fc85e55755f9e0";
        List<CompletableFuture<Reply>> replies = new ArrayList<>();
        for (String tag : List.of(
                REPOSITORY,
                "user" + path,
                "claudecode" + path,
                "codex" + email,
                "opencode" + email,
                "cursor" + email)) {
            replies.add(send("/v4/profile", tag, "personal", Map.of("q", word)));
            replies.add(send(
                    "/v4/search",
                    tag,
                    "personal",
                    Map.of("q", word, "threshold", 0.6, "limit", 5, "searchMode", "hybrid")));
        }
        for (String tag : List.of(REPOSITORY, "repo_widgets", "codex" + path, "opencode" + path, "cursor" + path)) {
            replies.add(send("/v3/documents/list", tag, "project", Map.of("limit", 10, "includeContent", true)));
        }
        return replies.stream().map(reply -> reply.join().expect(200).text()).collect(Collectors.joining());
    }

    private CompletableFuture<Reply> send(String route, String tag, String scope, Map<String, Object> fields) {
        Map<String, Object> body = new HashMap<>(fields);
        body.put("containerTag", tag);
        if (tag.equals(REPOSITORY)) {
            body.put("filters", Map.of("AND", List.of(Map.of("key", "sm_scope", "value", scope))));
        }
        return ana.http().sendAsync("POST", route, body);
    }

    private Reply search(String tag, String query) {
        return ana.http().post("/v4/search", Map.of("containerTag", tag, "q", query, "threshold", 0, "limit", 50));
    }

    /** Until the receipts are in, after which nothing in the background calls the upstream or ends reuse. */
    private void settled(String... ids) {
        Gateway gateway = Gateway.shared();
        eventually(() -> {
            gateway.sql(
                    "UPDATE part SET next_check_at = now() WHERE document_id = ANY(?) AND next_check_at > now() RETURNING id",
                    (Object) ids);
            assertThat(gateway.sql(
                            "SELECT id FROM part WHERE document_id = ANY(?) AND state = 'PROCESSED'", (Object) ids))
                    .hasSize(ids.length);
        });
    }

    private int calls() {
        return upstream.requests(team.name() + ":").size();
    }
}
