package dev.memgate.outbound;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.http.FormFields;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.jobs.JobOwner;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One gateway whose every outside service lies behind a proxy and a private certificate authority. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CompanyNetworkTest {
    private static final String AUDIT_TOKEN = "audit-token-for-tests-0123456789abcdef";
    private static final String METRICS_TOKEN = "metrics-token-for-tests-0123456789abcd";

    private static CompanyNetwork network;
    private static OutsideServices services;
    private static FakeUpstream upstream;
    private static Gateway gateway;
    private static Path keyFile;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        network = new CompanyNetwork(directory);
        services = new OutsideServices();
        upstream = FakeUpstream.start();
        keyFile = Files.writeString(directory.resolve("key"), FakeUpstream.KEY);
        String origin = network.publish(OutsideServices.HOST, services.url());
        gateway = Gateway.start(Map.ofEntries(
                Map.entry("MEMGATE_OUTBOUND_PROXY", network.proxyUrl()),
                Map.entry("MEMGATE_CA_FILE", network.caFile.toString()),
                Map.entry("MEMGATE_UPSTREAM_URL", network.publish("memory.corp.test", upstream.url())),
                Map.entry("MEMGATE_UPSTREAM_KEY_FILE", keyFile.toString()),
                Map.entry("MEMGATE_RECALL_DEADLINE", "20s"),
                Map.entry("MEMGATE_OIDC_ISSUER", origin),
                Map.entry("MEMGATE_OIDC_CLIENT_ID", "memgate"),
                Map.entry("MEMGATE_CI_GITHUB_ISSUER", origin),
                Map.entry("MEMGATE_AUDIT_TOKEN", AUDIT_TOKEN),
                Map.entry("MEMGATE_METRICS_TOKEN", METRICS_TOKEN),
                Map.entry("MEMGATE_SCIM_TOKEN", "scim-token-for-tests-0123456789abcdef"),
                Map.entry("MEMGATE_AUDIT_SINK_URL", origin + "/audit?source=memgate"),
                Map.entry("MEMGATE_AUDIT_SINK_AUTHORIZATION", "Bearer sink"),
                Map.entry("MEMGATE_TRACES_URL", origin + "/v1/traces"),
                Map.entry("MEMGATE_TRACES_SAMPLE", "1")));
    }

    @AfterAll
    static void stop() throws IOException {
        gateway.close();
        network.close();
        upstream.close();
        services.close();
    }

    @Test
    @Order(1)
    void callsReachTheUpstreamOverKeptTunnelsAndAreTracedWithoutTheirText() {
        Agent agent = Agent.of(gateway, Admin.of(gateway).team().member("ana"));
        String word = marker();
        agent.delivered(agent.save("tag" + word, "The queue is " + word));
        for (int i = 0; i < 10; i++) {
            assertThat(agent.recall("tag" + word, word + " " + i)).hasSize(1);
        }
        agent.http().get("/v3/documents/" + word).expect(404);

        assertThat(network.tunnels).filteredOn("memory.corp.test"::equals).hasSizeBetween(1, 5);
        eventually(() -> assertThat(services.at("/v1/traces").toString())
                .contains(
                        "memgate.request_id",
                        "token",
                        "team",
                        "policy",
                        "queue",
                        "limits",
                        "operation",
                        "store",
                        "guards",
                        "commit",
                        "audit",
                        "not_found")
                .doesNotContain(word));
    }

    @Test
    @Order(2)
    void aChangedKeyFileIsPickedUpAndABrokenOneIsNot() throws IOException {
        Agent agent = Agent.of(gateway, Admin.of(gateway).team().member("ana"));
        agent.delivered(agent.save("notes", "A note."));
        Supplier<Reply> recall = () -> agent.http().post("/v4/search", Map.of("containerTag", "notes", "q", marker()));
        Runnable reload = () -> gateway.bean("upstreams", JobOwner.class)
                .jobs()
                .get(0)
                .work()
                .get()
                .block();

        Files.writeString(keyFile, "");
        reload.run();
        recall.get().expect(200);

        Files.writeString(keyFile, "sm_revoked\n");
        eventually(() -> assertThat(recall.get().text()).contains("upstream_key_rejected"));

        Files.writeString(keyFile, "\uFEFF" + FakeUpstream.KEY + "\r\n");
        reload.run();
        eventually(() -> recall.get().expect(200));
    }

    @Test
    @Order(3)
    void signInRefreshAndJobTokensGoThroughTheProxy() {
        signIn("oidc");
        recheck();
        assertThat(services.at("/token")).hasSize(2);
        assertThat(services.at("/userinfo")).hasSize(2);

        TestTeam team = Admin.of(gateway).team().member("ci").team();
        team.api()
                .post(
                        team.path() + "/service-accounts/ci/job-rules",
                        Map.of("platform", "github", "repositoryId", "22"))
                .expect(200);
        String job = services.sign(
                gateway.url(),
                Map.of(
                        "repository_id",
                        "22",
                        "repository",
                        "acme/api",
                        "ref",
                        "refs/heads/main",
                        "event_name",
                        "push",
                        "run_id",
                        "1"));
        gateway.anonymous()
                .with("Content-Type", "application/x-www-form-urlencoded")
                .post(
                        "/auth/oauth/token",
                        Browser.encode(Map.of(
                                "grant_type",
                                "urn:ietf:params:oauth:grant-type:token-exchange",
                                "subject_token_type",
                                "urn:ietf:params:oauth:token-type:jwt",
                                "subject_token",
                                job,
                                "client_id",
                                team.name() + "/ci")))
                .expect(200);
    }

    @Test
    @Order(4)
    void aWrongPasswordAnUnknownAuthorityAndAnotherNamesCertificateAreRefused() throws IOException {
        String ca = network.caFile.toString();
        String misnamed = network.publish("services.other.test", services.url());

        assertThatThrownBy(() -> fetch(network.proxyUrl().replace("word", "wrong"), ca, OutsideServices.ORIGIN))
                .hasStackTraceContaining("407");
        assertThatThrownBy(() -> fetch(network.proxyUrl(), null, OutsideServices.ORIGIN))
                .hasCauseInstanceOf(SSLHandshakeException.class);
        assertThatThrownBy(() -> fetch(network.proxyUrl(), ca, misnamed))
                .hasCauseInstanceOf(SSLHandshakeException.class);
        assertThat(services.at("/probe")).isEmpty();

        fetch(network.proxyUrl(), ca, OutsideServices.ORIGIN);
        fetch(network.proxyUrl(), ca, services.url());
        assertThat(services.at("/probe")).hasSize(2);
        assertThat(network.tunnels).doesNotContain("127.0.0.1");
    }

    @Test
    @Order(5)
    void theAuditTokenReadsTheAuditAndNothingElse() {
        TestTeam team = Admin.of(gateway).team();
        Client siem = gateway.client(AUDIT_TOKEN);

        assertThat(siem.get("/api/audit/export").expect(200).text()).contains(team.name());
        assertThat(siem.get("/api/audit/export").text()).contains("audit token");
        assertThat(siem.get("/api/audit/events")
                        .expect(200)
                        .json()
                        .path("scope")
                        .asString())
                .isEqualTo("all");
        siem.get("/api/audit/events.csv").expect(200);

        for (String path : List.of(
                "/api/me",
                "/api/people",
                "/api/teams",
                team.path(),
                "/api/audit/../people",
                "/scim/v2/Users",
                "/metrics",
                "/namespaces")) {
            siem.get(path).expect(401);
        }
        siem.put(team.path(), "{}").expect(401);
        siem.post("/v4/search", Map.of("q", "secretly")).expect(401);
        assertThat(upstream.requests("secretly")).isEmpty();
    }

    /** The restart also changes the provider, which spares the suite one more start. */
    @Test
    @Order(6)
    void theSinkResumesInOrderAfterAnOutageAndARestart() {
        eventually(() -> assertThat(confirmed()).isNotEmpty());
        services.sinkStatus = 503;
        Agent agent = Agent.of(gateway, Admin.of(gateway).team().member("ana"));
        agent.save("notes", "Calls go on while the collector is down.");
        eventually(() -> assertThat(lag()).isPositive());

        gateway.restart(Map.of(
                "MEMGATE_OIDC_ISSUER",
                "",
                "MEMGATE_OIDC_CLIENT_ID",
                "",
                "MEMGATE_GITHUB_URL",
                OutsideServices.ORIGIN,
                "MEMGATE_GITHUB_CLIENT_ID",
                "id",
                "MEMGATE_GITHUB_CLIENT_SECRET",
                "secret"));
        services.sinkStatus = 200;

        long last = (Long) gateway.sql("SELECT max(last_seq) AS seq FROM audit_segment")
                .get(0)
                .get("seq");
        eventually(() -> assertThat(confirmed())
                .startsWith(LongStream.rangeClosed(1, last).boxed().toArray(Long[]::new)));
        assertThat(services.at("/audit"))
                .allMatch(request -> request.authorization().equals("Bearer sink"));
        assertThat(gateway.client(AUDIT_TOKEN).get("/api/audit/export").text())
                .contains(services.at("/audit").get(0).body().lines().toList());
        eventually(() -> assertThat(lag()).isZero());
    }

    @Test
    @Order(7)
    void gitHubsSignInAndRefreshGoThroughTheProxy() {
        signIn("github");
        services.gitHubTokenExpired = true;
        recheck();
        assertThat(services.at("/login/oauth/access_token"))
                .hasSize(2)
                .last()
                .asString()
                .contains("grant_type=refresh_token");
    }

    private static void signIn(String provider) {
        var browser = new Browser(gateway.url()).open("/auth/provider");
        JsonFields asked = FormFields.parse(URI.create(browser.location()).getRawQuery());
        services.nonce = String.valueOf(asked.optionalText("nonce", 200));
        browser.open("/login/oauth2/code/" + provider + "?code=c&state=" + asked.text("state", 200));
        assertThat(browser.api().get("/api/me").expect(200).json().path("name").asString())
                .isEqualToIgnoringCase("ana");
    }

    private static void recheck() {
        gateway.sql("UPDATE provider_grant SET checked_at = now() - interval '1 hour'");
        gateway.bean("leaverChecks", JobOwner.class)
                .jobs()
                .forEach(job -> job.work().get().block());
    }

    private static void fetch(String proxy, String caFile, String origin) {
        try (var outbound = new OutboundHttp(new OutboundSettings(proxy, List.of(), caFile))) {
            outbound.web()
                    .get()
                    .uri(origin + "/probe")
                    .retrieve()
                    .toBodilessEntity()
                    .block();
        }
    }

    private static List<Long> confirmed() {
        return services.at("/audit").stream()
                .filter(request -> request.status() == 200)
                .flatMap(request -> request.body().lines())
                .map(line -> Json.MAPPER.readTree(line).path("seq").asLong())
                .toList();
    }

    private static double lag() {
        return gateway.client(METRICS_TOKEN)
                .get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("memgate_audit_sink_lag_seconds"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }
}
