package dev.memgate.identity.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.http.FormFields;
import dev.memgate.identity.Admission;
import dev.memgate.identity.Caller;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConnectPagesTest {

    private static final String CONSENT = "/auth/connect";
    private static final String CALLBACK = "http://127.0.0.1:41249/callback?state=22df9a8a";

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Browser ana = team.person("Ana", "member");

    private static String login(String client, String hostname) {
        return "/auth/agent-connect?"
                + Browser.encode(Map.of("callback", CALLBACK, "client", client, "hostname", hostname));
    }

    private JsonNode tokens() {
        return gateway.admin().get(team.path() + "/tokens").json().path("tokens");
    }

    @Test
    void consentShowsWhatIsAskedAndSendsTheTokenToTheCallback() {
        ana.open(login("opencode", "opencode - laptop")).expect(200);
        assertThat(ana.text()).contains("Connect opencode", team.name());
        assertThat(ana.form(CONSENT)).containsEntry("machine", "laptop");
        assertThat(tokens()).isEmpty();

        ana.submit(CONSENT, "machine", "Ana's 笔记本").expect(303);

        assertThat(ana.location()).startsWith(CALLBACK + "&apikey=sm_");
        JsonFields sent = FormFields.parse(URI.create(ana.location()).getRawQuery());
        assertThat(sent.text("api_url", 100)).isEqualTo(gateway.url());
        assertThat(Admission.caller(gateway, sent.text("apikey", 100)))
                .extracting(Caller::memberName, Caller::teamName, Caller::cli, Caller::machine)
                .containsExactly("Ana", team.name(), "opencode", "Ana's 笔记本");
        assertThat(Events.of(gateway, AuditSearchTerm.TEAM, team.name()).toString())
                .contains("token.issue")
                .doesNotContain("sm_");
    }

    @Test
    void aCallbackElsewhereIsRefusedBeforeSignInAndAgainAtConsent() {
        String elsewhere = "http://other.example/callback";
        new Browser(gateway.url()).open(CONSENT + "?callback=" + elsewhere).expect(400);

        ana.open(login("codex", "laptop"))
                .submit(CONSENT, "callback", elsewhere)
                .expect(400);

        assertThat(ana.location()).isNull();
        assertThat(tokens()).isEmpty();
    }

    @Test
    void consentNeedsThisBrowsersCsrfTokenAndItsOwnPage() {
        Map<String, String> form = ana.open(login("codex", "laptop")).form(CONSENT);
        String bosToken = team.person("Bo", "member").me().path("csrfToken").asString();

        ana.post(CONSENT, form, "csrf", "").expect(403);
        ana.post(CONSENT, form, "csrf", bosToken).expect(403);
        ana.withCookies(gateway.url())
                .with("Sec-Fetch-Site", "same-site")
                .post(CONSENT, Browser.encode(form))
                .expect(403);
        Reply withoutCookie =
                gateway.anonymous().post(CONSENT, Browser.encode(form)).expect(403);

        assertThat(withoutCookie.headers("Set-Cookie"))
                .as("a new cookie would sign Ana out")
                .isEmpty();
        assertThat(tokens()).isEmpty();
        assertThat(Events.outline(gateway, AuditSearchTerm.MEMBER, ana.id())).contains("token.issue csrf_refused");
    }

    @Test
    void nobodyGetsATokenForATeamThatTheyAreNotIn() {
        TestTeam other = Admin.of(gateway).team();

        ana.open(login("codex", "laptop")).submit(CONSENT, "team", other.name()).expect(403);

        assertThat(gateway.admin().get(other.path() + "/tokens").json().path("tokens"))
                .isEmpty();
    }

    @Test
    void anOwnerCannotMintATokenForAPerson() {
        Client owner = team.person("Bo", "owner").api();

        for (String name : List.of("Ana", ana.id())) {
            owner.post(team.path() + "/service-accounts/" + name + "/tokens", Map.of("cli", "a", "machine", "b"))
                    .expect(404);
        }
        assertThat(team.member("Ana").id().toString()).isNotEqualTo(ana.id());
        assertThat(tokens()).isEmpty();
    }

    @Test
    void whenClaudeCodeHasGivenUpThePageSaysSoAndTheNextTryTakesOneClick() {
        String longAgo = Long.toString(Instant.now().minusSeconds(26).getEpochSecond());
        assertThat(ana.open(login("claude_code", "") + "&started=" + longAgo).text())
                .contains("Run the login again");
        ana.open(login("claude_code", "")).submit(CONSENT, "started", longAgo, "machine", "desk");
        assertThat(ana.text()).contains("Run the login again");
        assertThat(tokens()).isEmpty();

        ana.open(login("claude_code", "")).submit(CONSENT).expect(303);

        assertThat(tokens().at("/0/cli").asString()).isEqualTo("claude-code");
        assertThat(tokens().at("/0/machine").asString()).isEqualTo("desk");
    }

    @Test
    void aNewLoginReplacesOnlyTheTokenOfTheSameCliAndMachine() {
        List<String> issued = List.of(
                ana.connect("codex", "laptop"),
                ana.connect("codex", "desk"),
                ana.connect("omp", "laptop"),
                ana.connect("codex", "Laptop"));

        assertThat(issued)
                .map(token -> Admission.on(gateway, token))
                .containsExactly("token_revoked", "admitted", "admitted", "admitted");
    }

    @Test
    void whatAPluginSendsStaysTextOnAPageThatRunsNoScript() {
        String markup = "\"><script>alert(1)</script>";

        ana.open(login(markup, markup));

        assertThat(ana.page().select("body script")).isEmpty();
        assertThat(ana.form(CONSENT)).containsEntry("machine", markup).containsEntry("client", markup);
        assertThat(ana.reply().header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .endsWith("form-action 'self' http://127.0.0.1:41249");
    }
}
