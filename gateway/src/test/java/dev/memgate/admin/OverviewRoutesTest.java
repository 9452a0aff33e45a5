package dev.memgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OverviewRoutesTest {

    private static final Gateway GATEWAY = Gateway.shared();
    private static final String TAG = Agent.REPOSITORY;

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();

    private JsonNode get(String path) {
        return GATEWAY.admin().get(team.path() + path).expect(200).json();
    }

    private JsonNode overview(String range) {
        return GATEWAY.admin()
                .get("/api/overview?range=" + range + "&team=" + team.name())
                .expect(200)
                .json();
    }

    private Agent agent(String member, String cli, String machine) {
        return new Agent(GATEWAY.client(team.member(member).token(cli, machine).secret()));
    }

    @Test
    void everyRangeCountsTheCalls() {
        assertThat(overview("day").path("setup").toString()).containsOnlyOnce("true");
        Agent agent = agent("ana", "codex", "laptop");
        agent.save(TAG, "A note");
        IntStream.range(0, 20).forEach(i -> agent.recall(TAG, "note"));
        agent.http().post("/v3/documents", "{}").expect(400);
        String word = Agent.marker();
        FakeUpstream.shared().inject(Fault.status(503).containing(word));
        agent.http().post("/v4/search", Map.of("containerTag", TAG, "q", word)).expect(503);

        Agent.eventually(() -> Stream.of("hour", "day", "week", "month")
                .map(this::overview)
                .forEach(overview -> {
                    JsonNode totals = overview.path("totals");
                    assertThat(Stream.of("recalls", "captures", "refusals", "failures")
                                    .map(key -> totals.path(key).asInt()))
                            .containsExactly(20, 1, 1, 1);
                    assertThat(overview.path("series").findValues("recalls").stream()
                                    .mapToInt(JsonNode::asInt)
                                    .sum())
                            .isEqualTo(20);
                    assertThat(totals.path("upstreamReads").asInt()
                                    + totals.path("upstreamReadsSaved").asInt())
                            .isEqualTo(21);
                    assertThat(totals.path("upstreamReadsSaved").asInt()).isPositive();
                    assertThat(totals.path("recallMillisP95").asDouble()).isPositive();
                    assertThat(overview.path("setup").toString()).doesNotContain("false");
                }));
    }

    @Test
    void anOwnerSeesOnlyTheirOwnTeams() {
        agent("ana", "codex", "laptop").save("loose", "A note");
        Client outsider = Admin.of(GATEWAY).team().person("Olga", "owner").api();
        Agent.eventually(
                () -> assertThat(overview("day").findValuesAsString("kind")).contains("unpinned_tags"));

        Reply own = outsider.get("/api/overview").expect(200);

        assertThat(own.json().at("/totals/captures").asInt()).isZero();
        assertThat(own.text()).doesNotContain("unpinned_tags");
        outsider.get("/api/overview?team=" + team.name()).expect(404);
    }

    @Test
    void troubleWithTheUpstreamNeedsAttention() {
        try (var upstream = FakeUpstream.start();
                var gateway = Gateway.start(Map.of(
                        "MEMGATE_UPSTREAM_URL",
                        upstream.url(),
                        "MEMGATE_UPSTREAM_KEY",
                        FakeUpstream.KEY,
                        "MEMGATE_BREAKER_WINDOW",
                        "4",
                        "MEMGATE_BREAKER_OPEN_FOR",
                        "10m"))) {
            Admin.TestTeam troubled = Admin.of(gateway).team();
            Agent agent = Agent.of(gateway, troubled.member("ana"));
            agent.delivered(agent.save(TAG, "A note"));
            try (Fault rejection = upstream.inject(Fault.status(401))) {
                agent.http().post("/v4/search", Map.of("containerTag", TAG, "q", Agent.marker()));
                assertThat(gateway.admin().get("/api/overview").json().findValuesAsString("kind"))
                        .containsExactly("upstream_failing");
                assertThat(gateway.admin()
                                .get(troubled.path() + "/outbox")
                                .json()
                                .at("/upstreams/0/failing"))
                        .map(JsonNode::asString)
                        .containsExactly("key_rejected");
            }
            agent.recall(TAG, Agent.marker());
            assertThat(gateway.admin().get("/api/overview").json().path("attention"))
                    .isEmpty();

            upstream.inject(Fault.refusesDocument().containing("Refused"));
            agent.save(TAG, "Refused");
            Agent.eventually(() -> assertThat(gateway.admin()
                            .get(troubled.path() + "/outbox")
                            .json()
                            .path("deadLetters")
                            .asInt())
                    .isOne());
            upstream.inject(Fault.status(503));
            agent.save(TAG, "Waiting");
            gateway.sql("UPDATE outbox SET created_at = created_at - interval '10 minutes'");
            gateway.sql("UPDATE token SET expires_at = now() + interval '1 day'");

            Agent.eventually(() -> {
                agent.http().post("/v4/search", Map.of("containerTag", TAG, "q", Agent.marker()));
                JsonNode overview = gateway.admin().get("/api/overview").json();
                assertThat(overview.at("/upstreams/0/readBreaker").asString()).isEqualTo("open");
                assertThat(overview.at("/upstreams/0/budgetPerMinute").asInt()).isEqualTo(500);
                assertThat(overview.at("/upstreams/0/budgetUsed").asInt()).isPositive();
                assertThat(overview.at("/outbox/queued").asInt()).isOne();
                assertThat(overview.findValuesAsString("kind"))
                        .containsExactly(
                                "upstream_failing", "breaker_open", "dead_letters", "backlog_old", "tokens_expiring");
            });
        }
    }

    @Test
    void tokensShowTheirClientAndMismatchedSources() {
        Client honest = agent("ana", "codex", "laptop").http();
        Client moved = agent("ben", "codex", "desktop").http();
        new Agent(honest.with("x-sm-source", "omp-laptop").with("User-Agent", "plugin/1.2")).recall(TAG, "x");
        new Agent(moved.with("x-sm-source", "opencode")).recall(TAG, "x");
        new Agent(moved.with("x-sm-source", "codex")).recall(TAG, "x");
        team.member("cy").token().revoke();

        Agent.eventually(() -> {
            assertThat(get("/tokens?q=ANA").findValuesAsString("clientVersion")).containsExactly("plugin/1.2");
            JsonNode flagged = get("/tokens?sourceMismatch=true");
            assertThat(flagged.findValuesAsString("lastMismatchSource")).containsExactly("opencode");
            assertThat(flagged.findValuesAsString("source")).containsExactly("codex");
            assertThat(overview("day").findValuesAsString("kind")).contains("source_mismatches");
        });
        assertThat(get("/tokens?active=true").findValuesAsString("member")).containsExactly("ben", "ana");
    }

    @Test
    void theMatrixAndThePoolsSayWhoWroteHowMuchWhere() {
        team.policy("{\"pins\": [{\"pool\": \"unwritten\", \"tags\": [\"t\"]}]}");
        Agent codex = agent("ana", "codex", "laptop");
        codex.save(TAG, "12345");
        codex.save(TAG, "123");
        codex.save(TAG, "1", Agent.TRANSCRIPT);
        agent("ana", "omp", "laptop");
        agent("ben", "codex", "desktop").save(TAG, "12");

        JsonNode first = get("/machines?limit=1");
        JsonNode pools = get("/pools").path("pools");

        assertThat(first.at("/machines/0/cells"))
                .extracting(cell -> Stream.of("cli", "shared", "writes", "bytes")
                        .map(key -> cell.path(key).asString())
                        .toList()
                        .toString())
                .containsExactly("[codex, true, 2, 8]", "[codex, false, 1, 1]", "[omp, false, 0, 0]");
        assertThat(get("/machines?cursor=" + first.path("next").asString()).findValuesAsString("machine"))
                .containsExactly("desktop");
        assertThat(get("/machines?q=DESK").findValuesAsString("member")).containsExactly("ben");
        assertThat(pools.findValuesAsString("pool")).containsExactly("shared:unwritten", "repository:" + TAG);
        assertThat(pools.at("/0/tags/0").asString()).isEqualTo("t");
        assertThat(pools.at("/1/documents").asInt()).isEqualTo(3);
        assertThat(pools.at("/1/writers").findValuesAsString("name")).containsExactly("ana", "ben");
        assertThat(pools.at("/1/former").asBoolean()).isFalse();
        team.policy("{\"projectPool\": \"all\"}");
        assertThat(get("/pools?q=Repo").findValuesAsString("former")).containsExactly("true");
    }

    @Test
    void receiptsFilterByStateAndKeepToTheTeam() {
        Agent agent = agent("ana", "codex", "laptop");
        String id = agent.delivered(agent.save(TAG, "A note"));
        Agent.of(GATEWAY, Admin.of(GATEWAY).team().member("ben")).save(TAG, "Another team's");

        assertThat(get("/receipts").findValuesAsString("documentId")).containsExactly(id);
        assertThat(get("/receipts?state=accepted").path("receipts")).isEmpty();
    }

    @Test
    void aFilterIgnoresLetterCaseInAnyScript() {
        agent("ana", "codex", "Ноутбук").save("Заметки", "A note");

        assertThat(get("/machines?q=" + URLEncoder.encode("нОУТ", UTF_8)).path("machines"))
                .hasSize(1);
        assertThat(get("/tokens?q=" + URLEncoder.encode("нОУТ", UTF_8)).path("tokens"))
                .hasSize(1);
        Agent.eventually(() -> assertThat(get("/unpinned-tags?q=" + URLEncoder.encode("зАМ", UTF_8))
                        .path("tags"))
                .hasSize(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%00", "%27%3B--", "%25_%5C", "%E2%80%AE%F0%9F%99%82", "%20"})
    void oddTextIsAnsweredOrRefusedAndNeverAFailure(String odd) {
        Client owner = team.person("Olga", "owner").api();
        String own = "/api/me/teams/" + team.name();
        Stream<String> ofTeam = Stream.of(
                        "/machines?q=",
                        "/machines?since=",
                        "/pools?q=",
                        "/pools/a",
                        "/memories/a",
                        "/receipts?state=",
                        "/receipts?cursor=",
                        "/resolution?tag=",
                        "/resolution?memberId=",
                        "/unpinned-tags?q=")
                .map(path -> team.path() + path);

        Stream.concat(
                        ofTeam,
                        Stream.of(
                                "/api/overview?team=",
                                "/api/me/calls?cursor=",
                                "/api/me/calls?team=",
                                own + "/memories?pool="))
                .map(path -> owner.get(path + odd))
                .forEach(reply -> assertThat(reply.status()).as("%s", reply).isIn(200, 400, 404));
    }

    @ParameterizedTest
    @ValueSource(strings = {"members", "tokens", "machines", "pools", "receipts"})
    void pagesAddUpToTheWholeList(String list) {
        IntStream.range(0, 5)
                .forEach(i -> agent("m" + i, "codex", "laptop").save("repo_r" + i + "__0123456789abcdef", "A note"));
        String key = Map.of("machines", "memberId", "pools", "pool").getOrDefault(list, "id");
        Function<JsonNode, List<String>> ids = page -> page.path(list)
                .valueStream()
                .map(item -> item.path(key).asString())
                .toList();

        List<String> paged = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = get("/" + list + "?limit=2&cursor=" + cursor);
            assertThat(page.path(list)).hasSizeBetween(1, 2);
            paged.addAll(ids.apply(page));
            cursor = page.path("next").stringValue(null);
        }

        assertThat(paged).hasSize(5).isEqualTo(ids.apply(get("/" + list)));
        Stream.of("cursor=-1", "cursor=x", "cursor=99999999999", "limit=0", "limit=501")
                .forEach(bad -> GATEWAY.admin()
                        .get(team.path() + "/" + list + "?" + bad)
                        .expect(400));
    }
}
