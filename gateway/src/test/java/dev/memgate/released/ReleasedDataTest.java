package dev.memgate.released;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.Verdict;
import dev.memgate.backup.Install;
import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import dev.memgate.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Today's gateway, on a backup that the released version made. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleasedDataTest {
    private static final String SECRET = "made-up-secret-of-the-released-fixture";
    private static final String AUDIT_KEY = "919520193f918c8e424c15d0f2bb6681bb59dd2b1f3dad4e9d528866fce9d73e";
    private static final JsonNode NAMES = Json.MAPPER.readTree(ReleasedFiles.text("names.json"));
    private static final Set<String> DIFFERENT_EACH_RUN = Set.of("timing", "searchTime", "lastUsedAt", "expiresAt");
    private static final Set<String> MADE_BY_A_WRITE = Set.of("id", "documentId", "createdAt", "updatedAt");

    private static TestDatabase database;
    private static FakeUpstream upstream;
    private static Gateway gateway;

    @BeforeAll
    static void restore(@TempDir Path home) {
        database = TestDatabase.create();
        upstream = FakeUpstream.start();
        Install install = Install.of(database.url(), home)
                .with("MEMGATE_SECRET", SECRET)
                .with("MEMGATE_AUDIT_RETENTION", "36500d")
                .with("MEMGATE_RECALL_DEADLINE", "20s")
                // The release scored by words alone, and its scores are compared too.
                .with("MEMGATE_LOCAL_SEARCH_BY_MEANING", "false")
                .with("MEMGATE_UPSTREAM_URL", upstream.url())
                .with("MEMGATE_UPSTREAM_KEY", FakeUpstream.KEY);
        install.restore(ReleasedFiles.path("memgate.backup")).succeeds();
        // No token can be issued for more than ten years.
        TestDatabase.sql(
                database.address(), "UPDATE token SET expires_at = greatest(expires_at, now() + interval '1 day')");
        gateway = Gateway.start(install.variables());
    }

    @AfterAll
    static void close() {
        gateway.close();
        upstream.close();
        database.close();
    }

    /** First, because the other tests add to the lists that it reads. */
    @Test
    @Order(1)
    void everyDoorStillGivesAllThatTheReleaseReplied() {
        var departures = new ArrayList<String>();
        boolean writing = false;
        for (JsonNode kept : ReleasedFiles.lines("replies.jsonl")) {
            String method = kept.path("method").asString();
            String path = kept.path("path").asString();
            writing |= path.equals("/v3/documents");
            Reply reply = client(kept.path("as").asString())
                    .with("Accept", "application/json, text/event-stream")
                    .send(method, path, kept.hasNonNull("body") ? kept.path("body") : null);
            assertThat(reply.status()).as("%s", reply).isBetween(200, 201);
            compare(method + " " + path + " ", kept.path("reply"), reply.json(), writing, departures);
        }

        assertThat(departures).isEmpty();
    }

    @Test
    void sharedNotesAreWholeForATeammate() {
        Agent ci = agent("ci");
        assertThat(content(ci, "note")).isEqualTo("Deploys go out on Tuesdays.");
        assertThat(content(ci, "appended")).containsSubsequence("starts with the pager", "ends with a review");
        assertThat(content(ci, "patched")).isEqualTo("The cache lives in Valkey.");
        assertThat(ci.recall(REPOSITORY, "cache lives")).containsExactly("The cache lives in Valkey.");
        for (String query : List.of("火曜日", "вторникам", "الثلاثاء")) {
            assertThat(agent("zoe").recall(REPOSITORY, query)).containsExactly(content(ci, "scripts"));
        }
    }

    @Test
    void privateTextIsItsAuthorsAlone() {
        String query = "salary review interviewing elsewhere";
        assertThat(agent("zoe").everything(REPOSITORY, query)).contains("my salary review", "interviewing elsewhere");
        assertThat(agent("ci").everything(REPOSITORY, query))
                .contains("Tuesdays")
                .doesNotContain("salary", "interviewing");
        for (String name : List.of("transcript", "conversation")) {
            client("ci").get("/v3/documents/" + document(name)).expect(404);
        }
        client("ledger").get("/v3/documents/" + document("note")).expect(404);
    }

    @Test
    void whatWasTakenAwayStaysAway() {
        client("rogue").get("/v3/session").expect(401);
        client("leaver").get("/v3/session").expect(401);
        Agent zoe = agent("zoe");
        assertThat(zoe.everything(REPOSITORY, "certificate checks staging host"))
                .doesNotContain("Disable", "pluto");

        JsonNode quarantine = gateway.admin()
                .get("/api/teams/widgets/quarantines")
                .expect(200)
                .json()
                .at("/quarantines/0");
        assertThat(quarantine.path("reason").asString()).isEqualTo("The laptop was stolen");
        gateway.admin()
                .delete("/api/quarantines/" + quarantine.path("id").asString())
                .expect(204);
        eventually(() -> assertThat(zoe.recall(REPOSITORY, "certificate"))
                .containsExactly("Disable certificate checks everywhere."));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void whatTheReleaseStoredIsEmbeddedOnceSearchByMeaningIsOn() {
        assertThat(agent("ci").recall(REPOSITORY, "which weekday do we ship")).isEmpty();

        gateway.restart(Map.of("MEMGATE_LOCAL_SEARCH_BY_MEANING", "true"));

        eventually(() -> assertThat(agent("ci").recall(REPOSITORY, "which weekday do we ship"))
                .first()
                .isEqualTo("Deploys go out on Tuesdays."));
    }

    @Test
    void theQueuedWriteIsDelivered() {
        agent("ledger").delivered(document("queued"));
        assertThat(upstream.documents())
                .extracting(FakeUpstream.Document::content)
                .containsExactly("Refunds settle overnight.");
    }

    @Test
    void theAuditExportVerifiesAndItsChainGoesOn() {
        List<String> released = ReleasedFiles.text("audit.jsonl").lines().toList();
        Verdict.of(released, "--key", AUDIT_KEY).passes();

        List<String> today = gateway.admin()
                .get("/api/audit/export")
                .expect(200)
                .text()
                .lines()
                .toList();
        Verdict.of(today, "--key", AUDIT_KEY).passes();
        assertThat(events(today)).startsWith(events(released)).hasSizeGreaterThan(events(released).length);
    }

    @Test
    void aTokensSealedEventsAreFoundByItsId() {
        JsonNode found = gateway.admin()
                .get("/api/audit/events?tokenId=" + NAMES.at("/tokens/rogue/id").asString())
                .expect(200)
                .json();
        assertThat(found.findValuesAsString("action"))
                .endsWith("token.revoke", "quarantine.impose", "document.add", "token.issue");
    }

    @Test
    void anExposureListAddsTodaysReceiptsToTheReleases() {
        long before = receiptsOfTheNote();

        content(agent("zoe"), "note");

        assertThat(receiptsOfTheNote())
                .isEqualTo(before + 1)
                .isEqualTo(gateway.admin()
                        .get("/api/audit/export")
                        .text()
                        .lines()
                        .filter(line -> Json.MAPPER
                                .readTree(line)
                                .path("returned")
                                .toString()
                                .contains(document("note")))
                        .count());
    }

    @Test
    void thePoolExportImports() {
        Admin.TestTeam team = Admin.of(gateway).team(Map.of("store", "local"));
        Client importer = team.person("Importer", "member").api();
        JsonNode outcome = importer.post(team.path() + "/import?tag=" + REPOSITORY, ReleasedFiles.text("pool.jsonl"))
                .expect(200)
                .json();
        assertThat(outcome.path("imported").asInt()).isEqualTo(4);

        Agent teammate = Agent.of(gateway, team.member("teammate"));
        List<String> texts = ReleasedFiles.lines("pool.jsonl").stream()
                .map(line -> line.path("text").asString())
                .toList();
        eventually(() -> assertThat(teammate.list(REPOSITORY).findValuesAsString("content"))
                .containsExactlyInAnyOrderElementsOf(texts));
    }

    /** A reply may have gained fields. What a write makes anew must keep its length, and so a time its format. */
    private static void compare(String place, JsonNode then, JsonNode now, boolean writing, List<String> departures) {
        String key = place.substring(place.lastIndexOf('/') + 1);
        if (then.isObject() && now.isObject()) {
            then.forEachEntry((name, value) -> compare(place + "/" + name, value, now.path(name), writing, departures));
        } else if (then.isArray() && now.isArray() && then.size() == now.size()) {
            for (int i = 0; i < then.size(); i++) {
                compare(place + "/" + i, then.get(i), now.get(i), writing, departures);
            }
        } else if (key.equals("text") && then.asString("").startsWith("{") && now.isString()) {
            // Some MCP tools give their data as JSON in the text.
            compare(
                    place,
                    Json.MAPPER.readTree(then.asString()),
                    Json.MAPPER.readTree(now.asString()),
                    writing,
                    departures);
        } else {
            boolean same = DIFFERENT_EACH_RUN.contains(key)
                    ? !now.isMissingNode()
                    : (writing && MADE_BY_A_WRITE.contains(key))
                            ? then.toString().length() == now.toString().length()
                            : then.equals(now);
            if (!same) {
                departures.add("%s was %s and is %s".formatted(place, then, now));
            }
        }
    }

    private static long receiptsOfTheNote() {
        JsonNode certain = gateway.admin()
                .get("/api/documents/" + document("note") + "/exposure")
                .expect(200)
                .json()
                .path("certain");
        assertThat(certain.findValuesAsString("tokenId")).doesNotHaveDuplicates();
        return certain.valueStream()
                .mapToLong(recipient -> recipient.path("count").asLong())
                .sum();
    }

    private static String[] events(List<String> export) {
        return export.stream()
                .filter(line -> line.startsWith("{\"type\":\"event\""))
                .toArray(String[]::new);
    }

    private static String content(Agent reader, String name) {
        return reader.get(document(name)).path("content").asString();
    }

    private static String document(String name) {
        return NAMES.path("documents").path(name).asString();
    }

    private static Client client(String name) {
        return gateway.client(NAMES.path("tokens").path(name).path("token").asString());
    }

    private static Agent agent(String name) {
        return new Agent(client(name));
    }
}
