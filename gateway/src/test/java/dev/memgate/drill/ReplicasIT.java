package dev.memgate.drill;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.audit.Verdict;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.GatewayProcess;
import dev.memgate.testing.Redis;
import dev.memgate.testing.Reply;
import dev.memgate.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two gateway processes on one PostgreSQL and one Redis. The last test kills one of them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class ReplicasIT {

    private static final String METRICS_TOKEN = "metrics-token-for-tests-0123456789abcdef";
    private static final String LIMIT_OF_TEN = """
            {"limits": {"recallPerMinute": 1, "recallBurst": 10}}""";

    private static Redis redis;
    private static TestDatabase database;
    private static FakeUpstream upstream;
    private static Map<String, String> variables;
    private static GatewayProcess first;
    private static GatewayProcess second;

    private final TestTeam team = new Admin(first.admin()).team("""
            {"limits": {"recallPerMinute": 100000, "recallBurst": 10000}}""");

    @BeforeAll
    static void startBothAtOnceOnAnEmptyDatabase() {
        redis = Redis.start();
        database = TestDatabase.create();
        upstream = FakeUpstream.start();
        variables = Map.of(
                "MEMGATE_DATABASE_URL",
                database.url(),
                "MEMGATE_REDIS_URL",
                redis.url(),
                "MEMGATE_SECRET",
                "secret-of-the-replicas-0123456789abcdef",
                "MEMGATE_UPSTREAM_URL",
                upstream.url(),
                "MEMGATE_UPSTREAM_KEY",
                FakeUpstream.KEY,
                "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
                "100000",
                "MEMGATE_METRICS_TOKEN",
                METRICS_TOKEN,
                // So that only an invalidation can end a cached answer, and a busy machine is no outage.
                "MEMGATE_RECALL_CACHE_FOR",
                "1h",
                "MEMGATE_RECALL_DEADLINE",
                "30s",
                "MEMGATE_REDIS_TIMEOUT",
                "30s");
        first = new GatewayProcess(variables);
        second = new GatewayProcess(variables);
        both().forEach(GatewayProcess::launch);
        both().forEach(GatewayProcess::awaitServing);
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {first, second, upstream, database, redis}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @Test
    void aLimitOfTenAdmitsTenInTotal() {
        TestToken token = team.policy(LIMIT_OF_TEN).member("ci").token();

        assertThat(admittedOfForty(token)).isEqualTo(10);
    }

    @Test
    void withoutRedisEachReplicaLimitsByItselfAndSaysSo() {
        team.policy(LIMIT_OF_TEN);

        redis.close();
        try {
            assertThat(admittedOfForty(team.member("ci").token())).isEqualTo(20);
            assertThat(both()).allSatisfy(replica -> {
                assertThat(metrics(replica)).contains("memgate_redis_up 0.0");
                assertThat(replica.output()).contains("redis_down").doesNotContain(Redis.PASSWORD);
            });
        } finally {
            redis.restart();
            both().forEach(replica ->
                    eventually(() -> assertThat(metrics(replica)).contains("memgate_redis_up 1.0")));
        }
        assertThat(admittedOfForty(team.member("later").token())).isEqualTo(10);
    }

    @Test
    void aRevocationCrossesOver() {
        TestToken token = team.member("ci").token();
        Client agent = second.client(token.secret());
        new Agent(agent).save("notes", "Something to search.");

        token.revoke();

        withinFiveSeconds(() -> agent.get("/v3/session").status() == 401);
        String query = Agent.marker();
        agent.post("/v4/search", Map.of("containerTag", "notes", "q", query)).expect(401);
        assertThat(upstream.requests(query)).isEmpty();
    }

    @Test
    void aQuarantineAndADeleteCrossOverDespiteTheCache() {
        String secret = team.member("ci").token().secret();
        var here = new Agent(first.client(secret));
        var there = new Agent(second.client(secret));
        String word = Agent.marker();
        String poisoned = there.delivered(there.save("notes", word + " poisoned"));
        String regretted = there.delivered(there.save("notes", word + " regretted"));
        eventually(() -> assertThat(there.recall("notes", word)).hasSize(2));

        first.admin()
                .post("/api/quarantines", Map.of("documentId", poisoned, "reason", "poison"))
                .expect(200);
        withinFiveSeconds(() -> there.recall("notes", word).equals(List.of(word + " regretted")));

        here.http().delete("/v3/documents/" + regretted).expect(204);
        withinFiveSeconds(() -> there.recall("notes", word).isEmpty());
    }

    @Test
    void aWriteEndsTheCachedAnswersOfBoth() {
        String secret = team.member("ci").token().secret();
        List<Agent> agents =
                both().map(replica -> new Agent(replica.client(secret))).toList();
        String word = Agent.marker();
        int written = 0;

        // Either replica may be the one that delivers, so each takes a write.
        for (Agent writer : List.of(agents.get(0), agents.get(1), agents.get(0))) {
            int expected = ++written;
            writer.delivered(writer.save("notes", word + " number " + expected));
            agents.forEach(reader ->
                    withinFiveSeconds(() -> reader.recall("notes", word).size() == expected));
        }
    }

    @Test
    void aPolicyChangeCrossesOver() {
        var ana = new Agent(first.client(team.member("ana").token().secret()));
        var bo = new Agent(second.client(team.member("bo").token().secret()));
        String word = Agent.marker();
        team.policy("""
                {"pins": [{"pool": "widgets", "tags": ["ours"]}]}""");
        ana.delivered(ana.save("ours", word));
        assertThat(bo.recall("theirs", word)).isEmpty();

        team.policy("""
                {"pins": [{"pool": "widgets", "tags": ["ours", "theirs"]}]}""");

        withinFiveSeconds(() -> bo.recall("theirs", word).contains(word));
    }

    @Test
    void aReplicaWithAnotherSecretRefusesToStart() {
        var other = new HashMap<>(variables);
        other.put("MEMGATE_SECRET", "another-secret-0123456789abcdef0123");

        GatewayProcess.Ended ended = GatewayProcess.run(other);

        assertThat(ended.exitCode()).isOne();
        assertThat(ended.output()).contains("MEMGATE_SECRET is not the secret");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void killingTheOneThatDeliversLosesNoCaptureSessionOrAuditEvent() {
        String secret = team.member("ci").token().secret();
        var agent = new Agent(first.client(secret));
        agent.delivered(agent.save("notes", "Shows which replica delivers."));
        eventually(() -> assertThat(both().filter(ReplicasIT::delivers)).hasSize(1));
        GatewayProcess doomed = delivers(first) ? first : second;
        GatewayProcess survivor = doomed == first ? second : first;
        Browser browser = new TestTeam(doomed.admin(), team.id(), team.name()).person("Ana", "member");
        List<String> requests = both().map(replica ->
                        replica.client(secret).get("/v3/session").expect(200).header("x-request-id"))
                .toList();
        List<Conversation> conversations = IntStream.range(0, 12)
                .mapToObj(number -> new Conversation(number, new Conversation.Counts()))
                .toList();

        // The upstream keeps the first batch and loses its reply, and then leaves the second attempt hanging.
        upstream.inject(
                Fault.storeThenReset().onWrites().containing("conversation-").times(1));
        try (Fault hang = upstream.inject(Fault.hang().onWrites().containing("conversation-"))) {
            conversations.parallelStream().forEach(each -> each.send(doomed.client(secret), survivor.client(secret)));
            eventually(() -> assertThat(upstream.faultsMet()).containsKeys("STORE_THEN_RESET", "HANG"));
            doomed.kill();
        }

        await().atMost(Duration.ofMinutes(2))
                .until(() -> survivor.sql("select id from outbox").isEmpty());
        for (Conversation each : conversations) {
            assertThat(upstream.documentsContaining(each.name() + " "))
                    .extracting(FakeUpstream.Document::content)
                    .isEqualTo(each.turns());
            assertThat(each.readBack(survivor.client(secret))).isEqualTo(each.turns());
        }
        assertThat(browser.withCookies(survivor.url())
                        .get("/api/me")
                        .expect(200)
                        .text())
                .contains("Ana");
        Reply export = survivor.admin().get("/api/audit/export").expect(200);
        assertThat(export.text()).contains(requests);
        Verdict.of(export.bytes()).passes();
    }

    private static Stream<GatewayProcess> both() {
        return Stream.of(first, second);
    }

    private static boolean delivers(GatewayProcess replica) {
        return metrics(replica)
                .lines()
                .anyMatch(line -> line.matches("memgate_outbox_changes_total.*delivered.* [1-9].*"));
    }

    private static String metrics(GatewayProcess replica) {
        return replica.client(METRICS_TOKEN).get("/metrics").expect(200).text();
    }

    private static long admittedOfForty(TestToken token) {
        List<Integer> statuses = both()
                .flatMap(replica -> IntStream.range(0, 20)
                        .mapToObj(number -> replica.client(token.secret())
                                .sendAsync("POST", "/v4/search", Map.of("q", "query " + number))))
                .toList()
                .stream()
                .map(reply -> reply.join().status())
                .toList();
        assertThat(statuses).containsOnly(200, 429);
        return statuses.stream().filter(status -> status == 200).count();
    }

    /** Judged by when a call began, so a slow machine cannot fail it. */
    private static void withinFiveSeconds(BooleanSupplier seen) {
        Instant limit = Instant.now().plusSeconds(5);
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).until(() -> {
            boolean late = Instant.now().isAfter(limit);
            boolean holds = seen.getAsBoolean();
            assertThat(late && !holds).as("not seen after five seconds").isFalse();
            return holds;
        });
    }
}
