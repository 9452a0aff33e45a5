package dev.memgate.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A second gateway on the same database, set up as one behind a TLS proxy would be. */
class ReplicaTest {

    private static final Gateway FIRST = Gateway.shared();
    private static Gateway replica;

    private final TestTeam team = Admin.of(FIRST).team();

    @BeforeAll
    static void start() {
        replica = Gateway.start(Map.of(
                "MEMGATE_DATABASE_URL",
                FIRST.databaseUrl(),
                "MEMGATE_UPSTREAM_URL",
                FakeUpstream.shared().url(),
                "MEMGATE_UPSTREAM_KEY",
                FakeUpstream.KEY,
                "MEMGATE_RECALL_DEADLINE",
                "20s",
                "MEMGATE_PUBLIC_URL",
                "HTTPS://Memory.example/",
                "MEMGATE_TRUSTED_PROXIES",
                "127.0.0.1, 10.0.0.0/8"));
    }

    @AfterAll
    static void stop() {
        replica.close();
    }

    @Test
    void aTokenRevokedElsewhereIsRefusedWithinFiveSecondsDespiteCachedAndSlowRecalls() {
        TestToken token = team.member("ci").token();
        Client agent = replica.client(token.secret());
        var writer = new Agent(FIRST.client(token.secret()));
        String note = Agent.marker();
        String slowQuery = Agent.marker();
        writer.delivered(writer.save("notes", note));
        Map<String, Object> recall = Map.of("containerTag", "notes", "q", note);
        assertThat(agent.post("/v4/search", recall).text()).contains(note);

        CompletableFuture<Reply> slow;
        try (var delay =
                FakeUpstream.shared().inject(Fault.delay(Duration.ofSeconds(4)).containing(slowQuery))) {
            slow = agent.sendAsync("POST", "/v4/search", Map.of("containerTag", "notes", "q", slowQuery));
            Agent.eventually(
                    () -> assertThat(FakeUpstream.shared().requests(slowQuery)).isNotEmpty());
            token.revoke();
        }
        Instant limit = Instant.now().plusSeconds(5);

        // Judged by when a call began, so a slow machine cannot fail it.
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            boolean late = Instant.now().isAfter(limit);
            boolean refused = agent.post("/v4/search", recall).status() == 401;
            assertThat(late && !refused).as("served after five seconds").isFalse();
            return refused;
        });
        slow.join();
        String uncached = Agent.marker();
        agent.post("/v4/search", recall).expect(401);
        agent.post("/v4/search", Map.of("containerTag", "notes", "q", uncached)).expect(401);
        assertThat(FakeUpstream.shared().requests(uncached)).isEmpty();
    }

    @Test
    void aSessionWorksOnEveryReplicaAndItsCookieIsSecureBehindTls() {
        Reply signedIn = team.person("Ana", "member").reply();
        String cookie = signedIn.header("Set-Cookie");
        assertThat(cookie)
                .startsWith("memgate_session=")
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax")
                .doesNotContain("Secure");
        String pair = cookie.split(";", 2)[0];

        Reply reply = replica.anonymous()
                .with("Cookie", "__Host-" + pair)
                .get("/api/me")
                .expect(200);

        assertThat(reply.header("Set-Cookie"))
                .startsWith("__Host-")
                .contains("Secure", "SameSite=Lax")
                .containsIgnoringCase("HttpOnly");
        replica.anonymous().with("Cookie", pair).get("/api/me").expect(401);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.7                         | 192.0.2.7
            198.51.100.1, 192.0.2.7, 10.1.2.3 | 192.0.2.7
            "open quote, 192.0.2.7            | 192.0.2.7
            192.0.2.7:51234                   | 192.0.2.7
            [2001:db8::1]:51234               | 2001:db8:0:0:0:0:0:1
            192.0.2.7, name.example           | 127.0.0.1
            """)
    void aForwardedAddressCountsOnlyAsFarAsTrustedProxiesVouchForIt(String forwardedFor, String client) {
        assertThat(recordedAddress(replica, forwardedFor)).isEqualTo(client);
        assertThat(recordedAddress(FIRST, forwardedFor)).isEqualTo("127.0.0.1");
    }

    @Test
    void anAgentsAddressIsTakenFromATrustedProxyToo() {
        Reply reply = replica.client(team.member("ci").token().secret())
                .with("X-Forwarded-For", "192.0.2.7")
                .post("/v4/search", Map.of("q", "anything"))
                .expect(200);

        assertThat(Events.of(replica, AuditSearchTerm.REQUEST, reply.header("x-request-id")))
                .extracting(event -> event.path("address").asString())
                .containsExactly("192.0.2.7");
    }

    private String recordedAddress(Gateway gateway, String forwardedFor) {
        Reply reply = gateway.admin()
                .with("X-Forwarded-For", forwardedFor)
                .put(team.path(), "{}")
                .expect(200);
        return Events.of(gateway, AuditSearchTerm.REQUEST, reply.header("x-request-id"))
                .get(0)
                .path("address")
                .asString();
    }

    @Test
    void linksUseThePublicUrlWhateverTheRequestClaims() {
        Reply reply = replica.admin()
                .with("X-Forwarded-Host", "other.example")
                .with("Forwarded", "host=other.example;proto=http")
                .post(team.path() + "/invitations", "{}");

        assertThat(reply.json().path("url").asString()).startsWith("https://memory.example/auth/invitation?");
    }

    @Test
    void aFloodOfSignInRequestsStopsOnlyItsOwnAddress() {
        Client flooder = replica.anonymous().with("X-Forwarded-For", "192.0.2.9");

        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> IntStream.range(0, 50).mapToObj(i -> flooder.sendAsync("GET", "/", null)).toList().stream()
                        .anyMatch(reply -> reply.join().status() == 429));

        replica.anonymous()
                .with("X-Forwarded-For", "192.0.2.10")
                .get("/auth/sign-in")
                .expect(200);
    }
}
