package dev.memgate.identity.oauth;

import static dev.memgate.identity.Admission.ADMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OAuthLoginTest {
    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team("{\"store\": \"local\"}");
    private final Browser ana = team.person("Ana", "member");
    private final OAuthApp app = OAuthApp.registered(gateway, "Supermemory for Claude Code");

    @Test
    void aRefusalOnMcpLeadsToEveryEndpoint() {
        String challenge = gateway.anonymous().post("/mcp", "{}").expect(401).header("WWW-Authenticate");
        String path = "/.well-known/oauth-protected-resource/mcp";
        assertThat(challenge).isEqualTo("Bearer realm=\"memgate\", resource_metadata=\"%s\"", gateway.url() + path);

        JsonNode resource = gateway.anonymous().get(path).expect(200).json();
        JsonNode server = gateway.anonymous()
                .get("/.well-known/oauth-authorization-server/api/auth")
                .expect(200)
                .json();

        assertThat(resource.path("resource").asString()).isEqualTo(gateway.url() + "/mcp");
        assertThat(resource.at("/authorization_servers/0").asString())
                .isEqualTo(server.path("issuer").asString())
                .isEqualTo(gateway.url() + "/api/auth");
        assertThat(gateway.anonymous()
                        .get("/.well-known/oauth-authorization-server")
                        .json())
                .isEqualTo(server);
        assertThat(server.path("code_challenge_methods_supported").toString()).isEqualTo("[\"S256\"]");
        assertThat(Stream.of("authorization", "token", "registration", "revocation"))
                .allSatisfy(name -> assertThat(server.path(name + "_endpoint").asString())
                        .startsWith(gateway.url() + "/auth/oauth/"));
    }

    @Test
    void aLoginIsOneListedTokenThatServesRestAndMcp() {
        JsonFields answer = OAuthApp.answer(app.ask(ana).submit(AuthorizationPages.PATH, "machine", "laptop"));
        assertThat(answer.text("state", 100)).isEqualTo(OAuthApp.STATE);
        assertThat(answer.text("iss", 100)).isEqualTo(gateway.url() + "/api/auth");

        JsonNode login = app.redeem(answer.text("code", 100)).expect(200).json();

        assertThat(login.path("token_type").asString()).isEqualTo("Bearer");
        assertThat(login.path("expires_in").asInt()).isBetween(3000, 3600);
        byte[] claims = Base64.getUrlDecoder().decode(access(login).split("\\.", -1)[1]);
        assertThat(Json.body(claims).text("organization_id", 100)).isEqualTo(team.name());
        Client agent = gateway.client(access(login));
        agent.post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/list"))
                .expect(200);
        agent.get("/api/me").expect(401);
        assertThat(agent.post("/self/token/renewal", null).expect(403).text()).contains("token_not_renewable");
        assertThat(listed()).singleElement().satisfies(token -> {
            assertThat(token.path("cli").asString()).isEqualTo("claude-code");
            assertThat(token.path("machine").asString()).isEqualTo("laptop");
            assertThat(token.path("client").asString()).isEqualTo("Supermemory for Claude Code");
        });
        assertThat(Admission.on(gateway, login.path("refresh_token").asString()))
                .isEqualTo("token_unknown");
    }

    @Test
    void bothTokensAreRedactedWholeFromWhatAnAgentSaves() {
        JsonNode login = app.logIn(ana);
        var agent = new Agent(gateway.client(access(login)));

        String id = agent.save(
                "notes",
                "I saw %s and then %s there"
                        .formatted(access(login), login.path("refresh_token").asString()));

        assertThat(agent.get(agent.delivered(id)).path("content").asString())
                .startsWith("I saw")
                .endsWith("there")
                .doesNotContain("sm_", "eyJ")
                .doesNotContainPattern("[0-9a-f]{20}");
    }

    @Test
    void aRefreshKeepsTheTokensIdAndRevokingThatEndsTheLogin() {
        JsonNode first = app.logIn(ana);
        UUID id = Admission.caller(gateway, access(first)).tokenId();

        JsonNode second = app.refresh(first).expect(200).json();

        assertThat(second.path("refresh_token")).isNotEqualTo(first.path("refresh_token"));
        assertThat(access(second)).isNotEqualTo(access(first));
        assertThat(Admission.caller(gateway, access(second)).tokenId()).isEqualTo(id);
        assertThat(Admission.on(gateway, access(first)))
                .as("a call that was under way")
                .isEqualTo(ADMITTED);
        assertThat(listed()).hasSize(1);

        ana.api().delete("/api/tokens/" + id).expect(204);

        assertThat(Admission.on(gateway, access(second))).isEqualTo("token_revoked");
        assertThat(error(app.refresh(second))).isEqualTo("invalid_grant");
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, id))
                .containsExactly("token.issue ok", "token.renew ok", "token.revoke ok");
    }

    @Test
    void anAccessTokenEndsAfterItsHourAndTheLoginGoesOn() {
        JsonNode login = app.logIn(ana);
        change("secret_expires_at = now() - interval '1 second'");
        Agent.eventually(() -> assertThat(Admission.on(gateway, access(login))).isEqualTo("token_expired"));

        JsonNode next = app.refresh(login).expect(200).json();

        assertThat(Admission.on(gateway, access(next))).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, access(login))).isEqualTo("token_expired");
    }

    @Test
    void twoProcessesThatRefreshTogetherGetTheSameTokens() {
        JsonNode login = app.logIn(ana);
        JsonNode one = app.refresh(login).expect(200).json();
        assertThat(Admission.on(gateway, access(one))).isEqualTo(ADMITTED);

        JsonNode other = app.refresh(login).expect(200).json();

        assertThat(access(other)).isEqualTo(access(one));
        assertThat(other.path("refresh_token")).isEqualTo(one.path("refresh_token"));
    }

    @Test
    void aRefreshWhoseReplyWasLostCanBeRepeatedMuchLater() {
        JsonNode login = app.logIn(ana);
        JsonNode lost = app.refresh(login).expect(200).json();
        change("renewed_at = now() - interval '1 day'");

        JsonNode again = app.refresh(login).expect(200).json();

        assertThat(Admission.on(gateway, access(again))).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, access(lost))).isEqualTo("token_unknown");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aSpentRefreshTokenEndsTheLoginForEverybody(int refreshesSince) {
        JsonNode stolen = app.logIn(ana);
        JsonNode latest = stolen;
        for (int i = 0; i < refreshesSince; i++) {
            latest = app.refresh(latest).expect(200).json();
        }
        UUID id = Admission.caller(gateway, access(latest)).tokenId();
        change("renewed_at = now() - interval '2 minutes'");

        assertThat(error(app.refresh(stolen))).isEqualTo("invalid_grant");

        assertThat(Admission.on(gateway, access(latest))).isEqualTo("token_revoked");
        assertThat(error(app.refresh(latest))).isEqualTo("invalid_grant");
        assertThat(Events.of(gateway, AuditSearchTerm.DOCUMENT, id)
                        .get(0)
                        .at("/details/cause")
                        .asString())
                .isEqualTo("refresh_token_reused");
    }

    @Test
    void aRefreshIsRefusedToAnotherClientAndForASuspendedPerson() {
        JsonNode login = app.logIn(ana);
        String suspension = "/api/people/" + ana.id() + "/suspension";

        assertThat(error(OAuthApp.registered(gateway, "Supermemory for Claude Code")
                        .refresh(login)))
                .isEqualTo("invalid_grant");
        assertThat(error(app.refresh(login, "client_id", "unknown"))).isEqualTo("invalid_client");
        gateway.admin().put(suspension, null).expect(204);
        assertThat(error(app.refresh(login))).isEqualTo("invalid_grant");

        gateway.admin().delete(suspension).expect(204);
        app.refresh(login).expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"refresh_token", "access_token"})
    void loggingOutRevokesTheToken(String which) {
        JsonNode login = app.logIn(ana);
        app.revoke("sm_unknown").expect(200);
        assertThat(Admission.on(gateway, access(login))).isEqualTo(ADMITTED);

        app.revoke(login.path(which).asString()).expect(200);

        assertThat(Admission.on(gateway, access(login))).isEqualTo("token_revoked");
    }

    @Test
    void aCodeWorksOnceAndOnlyWithItsOwnClientRedirectAndVerifier() {
        String code = app.code(ana);

        assertThat(error(app.redeem(code, "code_verifier", "x".repeat(43)))).isEqualTo("invalid_grant");
        assertThat(error(app.redeem(code, "code_verifier", ""))).isEqualTo("invalid_grant");
        assertThat(error(app.redeem(code, "redirect_uri", "http://127.0.0.1:1/callback")))
                .isEqualTo("invalid_grant");
        assertThat(error(OAuthApp.registered(gateway, "Other").redeem(code))).isEqualTo("invalid_grant");
        assertThat(error(app.redeem(code, "resource", "https://other.example/mcp")))
                .isEqualTo("invalid_target");
        assertThat(error(app.redeem(code, "grant_type", "made_up"))).isEqualTo("unsupported_grant_type");
        assertThat(listed()).isEmpty();

        JsonNode login = app.redeem(code).expect(200).json();
        assertThat(error(app.redeem(code))).isEqualTo("invalid_grant");
        assertThat(Admission.on(gateway, access(login))).isEqualTo("token_revoked");
    }

    @Test
    void aLoginReplacesOnlyTheSameAppsEarlierOne() {
        String hooks = ana.connect("claude-code", "laptop");
        JsonNode mcp = OAuthApp.registered(gateway, "Claude Code (memgate)").logIn(ana);
        JsonNode earlier = app.logIn(ana);

        app.logIn(ana);

        assertThat(Admission.on(gateway, hooks)).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, access(earlier))).isEqualTo("token_revoked");
        ana.connect("claude-code", "laptop");
        assertThat(Admission.on(gateway, access(mcp))).isEqualTo(ADMITTED);
    }

    @Test
    void aRedirectMustBeRegisteredButForItsPortAndBeAllowed() {
        String elsewhere = "https://app.example/callback";
        for (String redirect : List.of(
                elsewhere,
                "http://127.0.0.1.example/",
                "http://localhost@app.example/",
                "cursor://app/callback",
                "http://localhost/?code=x")) {
            assertThat(error(OAuthApp.register(gateway, "App", List.of(redirect))))
                    .isEqualTo("invalid_redirect_uri");
        }
        assertThat(OAuthApp.register(gateway, "App", List.of(elsewhere, OAuthApp.REDIRECT))
                        .expect(201)
                        .text())
                .doesNotContain(elsewhere);
        var forged = new OAuthApp(
                gateway, OAuthClient.register("App", List.of(elsewhere)).id());

        assertThat(forged.ask(ana, "redirect_uri", elsewhere).expect(400).location())
                .isNull();
        assertThat(app.ask(ana, "redirect_uri", "http://127.0.0.1:19876/other")
                        .expect(400)
                        .location())
                .isNull();
        assertThat(app.ask(ana, "client_id", "unknown").expect(400).text()).contains("has not registered");

        String otherPort = "http://127.0.0.1:50123/callback";
        app.redeem(app.code(ana, "redirect_uri", otherPort), "redirect_uri", otherPort)
                .expect(200);
    }

    @Test
    void aFaultyOrDeniedRequestGoesBackWithItsError() {
        assertThat(sentBack(app.ask(ana, "code_challenge", ""))).isEqualTo("invalid_request");
        assertThat(sentBack(app.ask(ana, "code_challenge_method", "plain"))).isEqualTo("invalid_request");
        assertThat(sentBack(app.ask(ana, "response_type", "token"))).isEqualTo("unsupported_response_type");
        assertThat(sentBack(app.ask(ana, "resource", "https://other.example/mcp")))
                .isEqualTo("invalid_target");
        assertThat(sentBack(app.ask(ana).submit(AuthorizationPages.PATH + "/deny")))
                .isEqualTo("access_denied");
        app.ask(ana).submit(AuthorizationPages.PATH, "csrf", "wrong").expect(403);
        app.ask(ana)
                .submit(
                        AuthorizationPages.PATH,
                        "team",
                        Admin.of(gateway).team().name())
                .expect(403);
    }

    @Test
    void aNameIsShownAsTextAndAsTheAppsOwnClaim() {
        Browser consent =
                OAuthApp.registered(gateway, "<h1>IT\u202E desk</h1>").ask(ana).expect(200);

        assertThat(consent.text()).contains("It calls itself <h1>IT desk</h1>, which the gateway cannot check");
    }

    @Test
    void malformedRequestsGetOAuthErrors() {
        for (String body : List.of(
                "",
                "[]",
                "{",
                "{\"redirect_uris\": 7}",
                "{\"redirect_uris\": [null]}",
                "a=%zz",
                "grant_type=refresh_token",
                "grant_type=authorization_code&code=x&code_verifier=%00")) {
            for (String path : List.of(OAuthEndpoints.REGISTRATION, OAuthEndpoints.TOKEN, OAuthEndpoints.REVOCATION)) {
                assertThat(error(gateway.anonymous().post(path, body))).startsWith("invalid_");
            }
        }
        OAuthApp.register(gateway, "x".repeat(20_000), List.of(OAuthApp.REDIRECT))
                .expect(413);
    }

    private void change(String assignment) {
        gateway.sql("UPDATE token SET " + assignment + " WHERE team_id = ?", team.id());
    }

    private JsonNode listed() {
        return ana.api().get("/api/me/tokens").json().path("tokens");
    }

    private static String sentBack(Browser person) {
        JsonFields answer = OAuthApp.answer(person);
        assertThat(answer.text("state", 100)).isEqualTo(OAuthApp.STATE);
        return answer.text("error", 100);
    }

    private static String access(JsonNode login) {
        return login.path("access_token").asString();
    }

    private static String error(Reply reply) {
        return reply.expect(400).json().path("error").asString();
    }
}
