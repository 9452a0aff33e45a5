package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.text.ParseException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The company's stand-in provider also plays GitHub Actions and GitLab, each as an issuer with keys of its own. */
class JobTokenExchangeTest {
    private static final Map<String, Object> GITHUB = Map.of(
            "repository_id",
            "22",
            "repository",
            "acme/api",
            "ref",
            "refs/heads/main",
            "event_name",
            "push",
            "run_id",
            "9001",
            "run_attempt",
            "2",
            "actor",
            "ana");
    private static final Map<String, Object> GITLAB = Map.of(
            "project_id",
            "22",
            "project_path",
            "acme/web",
            "ref",
            "main",
            "ref_type",
            "branch",
            "ref_protected",
            "true",
            "pipeline_source",
            "push",
            "pipeline_id",
            "70",
            "job_id",
            "71",
            "user_login",
            "ana");

    private final Company company = Company.shared();
    private final Gateway gateway = company.gateway;
    private final TestTeam team = Admin.of(gateway).team().member("ci").team();
    private final String rules = team.path() + "/service-accounts/ci/job-rules";

    @Test
    void aJobGetsAShortTokenWhoseEveryCallNamesItsRepositoryAndRun() {
        allowWrites("github");

        JsonNode granted = exchange(job("github")).expect(200).json();

        assertThat(granted.has("refresh_token")).isFalse();
        assertThat(granted.path("expires_in").asInt()).isBetween(3000, 3600);
        assertThat(granted.path("issued_token_type").asString())
                .isEqualTo("urn:ietf:params:oauth:token-type:access_token");
        Client agent = gateway.client(granted.path("access_token").asString());
        new Agent(agent).save(Agent.REPOSITORY, "The build takes nine minutes.");
        agent.post("/self/token/renewal", null).expect(403);
        List<JsonNode> events = Events.of(gateway, AuditSearchTerm.TEAM, team.name());
        assertThat(events.get(1).path("machine").asString()).isEqualTo("acme/api run 9001/2");
        assertThat(events.get(2).path("details").toString()).contains("\"repositoryId\":\"22\"", "\"run\":\"9001/2\"");
    }

    @ParameterizedTest
    @CsvSource({
        "github, event_name, schedule, write",
        "github, event_name, pull_request_target, recall",
        "github, event_name, issue_comment, recall",
        "github, event_name, workflow_run, recall",
        "github, ref, refs/pull/7/merge, recall",
        "gitlab, job_project_id, 22, write",
        "gitlab, pipeline_source, merge_request_event, recall",
        "gitlab, ref_protected, false, recall",
        "gitlab, ref_type, tag, recall"
    })
    void onlyAJobThatCarriesNoOutsidersTextMayWrite(String platform, String claim, String value, String access) {
        allowWrites(platform);
        team.api().post(rules, Map.of("platform", platform, "repositoryId", 22)).expect(200);

        String token = exchange(job(platform, claim, value))
                .expect(200)
                .json()
                .path("access_token")
                .asString();

        assertThat(gateway.client(token)
                        .get("/self/token")
                        .json()
                        .path("access")
                        .asString())
                .isEqualTo(access);
    }

    @Test
    void aJobTokenWorksOnce() {
        allowWrites("github");
        String job = job("github");
        exchange(job).expect(200);

        assertThat(refusal(job)).contains("exchanged before");

        assertThat(tokens()).hasSize(1);
        assertThat(Events.outline(gateway, AuditSearchTerm.TEAM, team.name())).endsWith("token.issue job_token_reused");
    }

    @Test
    void aForeignJobGetsNothing() {
        allowWrites("github");
        TestTeam other = Admin.of(gateway).team().member("ci").team();
        other.api()
                .post(
                        other.path() + "/service-accounts/ci/job-rules",
                        Map.of("platform", "gitlab", "repositoryId", "22"))
                .expect(200);
        company.requests.clear();

        assertThat(refusal(job("github", "repository_id", "23"))).contains("No rule lets repository 23");
        assertThat(refusal(job("github", "ref", "refs/heads/other"))).contains("No rule");
        assertThat(refusal(job("gitlab"))).contains("No rule");
        assertThat(refusal(job("github", "aud", "https://github.com/acme"))).contains("audience");
        assertThat(refusal(job("elsewhere"))).contains("issuer");
        exchange(job("gitlab", "job_project_id", "23"), other.name() + "/ci").expect(400);

        assertThat(company.requests).noneMatch(request -> request.contains("elsewhere"));
        assertThat(tokens()).isEmpty();
    }

    @Test
    void aForgedOrExpiredJobTokenGetsNothing() throws ParseException, JOSEException {
        allowWrites("github");
        SignedJWT real = SignedJWT.parse(job("github"));
        var otherKey = new SignedJWT(real.getHeader(), real.getJWTClaimsSet());
        otherKey.sign(new RSASSASigner(new RSAKeyGenerator(2048).generate()));
        var sharedKey = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), real.getJWTClaimsSet());
        sharedKey.sign(new MACSigner(new byte[32]));

        assertThat(refusal(otherKey.serialize())).contains("signature");
        assertThat(refusal(sharedKey.serialize())).contains("signature");
        assertThat(refusal(new PlainJWT(real.getJWTClaimsSet()).serialize())).contains("not a signed JWT");
        assertThat(refusal(company.sign("github", claims("github"), Duration.ofMinutes(-5))))
                .contains("expired");

        assertThat(tokens()).isEmpty();
        exchange(real.serialize()).expect(200);
    }

    @Test
    void aRuleMustPinAnIdAndEndsWhenItIsRemoved() {
        team.api()
                .post(rules, Map.of("platform", "github", "repositoryId", "acme/api"))
                .expect(400);
        team.api()
                .post(rules, Map.of("platform", "github", "repositoryId", "22", "access", "write"))
                .expect(400);
        team.api()
                .post(rules, Map.of("platform", "github", "repositoryId", "22", "ref", "refs/heads/*"))
                .expect(400);
        team.api()
                .post(rules, Map.of("platform", "github", "repositoryId", "22", "expiresIn", "2d"))
                .expect(400);
        String rule = "/job-rules/" + allowWrites("github");
        assertThat(rule).as("a rule that is sent twice").endsWith(allowWrites("github"));
        gateway.admin().delete(Admin.of(gateway).team().path() + rule).expect(404);
        exchange(job("github")).expect(200);

        team.api().delete(team.path() + rule).expect(204);

        assertThat(refusal(job("github"))).contains("No rule");
    }

    private String allowWrites(String platform) {
        var rule = Map.of("platform", platform, "repositoryId", "22", "ref", "refs/heads/main", "access", "write");
        return team.api().post(rules, rule).expect(200).json().path("id").asString();
    }

    private Map<String, Object> claims(String platform) {
        var claims = new HashMap<>(platform.equals("gitlab") ? GITLAB : GITHUB);
        claims.putAll(Map.of("aud", gateway.url(), "jti", UUID.randomUUID().toString()));
        return claims;
    }

    private String job(String platform, String... change) {
        Map<String, Object> claims = claims(platform);
        if (change.length > 0) {
            claims.put(change[0], change[1]);
        }
        return company.sign(platform, claims, Duration.ofMinutes(5));
    }

    private Reply exchange(String job) {
        return exchange(job, team.name() + "/ci");
    }

    private Reply exchange(String job, String account) {
        return gateway.anonymous().post("/auth/oauth/token", request(job, account));
    }

    private static String request(String job, String account) {
        return Browser.encode(Map.of(
                "grant_type",
                "urn:ietf:params:oauth:grant-type:token-exchange",
                "subject_token_type",
                "urn:ietf:params:oauth:token-type:jwt",
                "subject_token",
                job,
                "client_id",
                account));
    }

    private String refusal(String job) {
        return exchange(job).expect(400).json().path("error_description").asString();
    }

    private JsonNode tokens() {
        return team.api().get(team.path() + "/tokens").json().path("tokens");
    }

    @Test
    void aPlatformIsOffUntilItsIssuerIsSet() {
        Gateway plain = Gateway.shared();
        TestTeam there = Admin.of(plain).team().member("ci").team();

        assertThat(plain.anonymous()
                        .post("/auth/oauth/token", request(job("github"), there.name() + "/ci"))
                        .expect(400)
                        .text())
                .contains("issuer is not one");
        assertThat(there.api()
                        .post(
                                there.path() + "/service-accounts/ci/job-rules",
                                Map.of("platform", "github", "repositoryId", "22"))
                        .expect(409)
                        .text())
                .contains("MEMGATE_CI_GITHUB_ISSUER");
    }
}
