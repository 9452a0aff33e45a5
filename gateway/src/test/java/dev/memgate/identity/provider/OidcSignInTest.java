package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.http.FormFields;
import dev.memgate.identity.Admission;
import dev.memgate.identity.SignInLinks;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcSignInTest {

    private final Company company = Company.shared();
    private final Gateway gateway = company.gateway;
    private final String subject = Admin.unique("subject");

    private static List<String> teams(Browser browser) {
        return browser.me()
                .path("teams")
                .valueStream()
                .map(team ->
                        team.path("name").asString() + ":" + team.path("role").asString())
                .toList();
    }

    private void assertSignedOut(Browser browser) {
        browser.withCookies(gateway.url()).get("/api/me").expect(401);
    }

    @Test
    void theProviderIsAskedWithPkceAndANonce() {
        Browser browser = company.browser().open("/auth/provider");
        JsonFields asked = FormFields.parse(URI.create(browser.url()).getRawQuery());

        assertThat(asked.text("code_challenge_method", 10)).isEqualTo("S256");
        assertThat(asked.keys()).contains("code_challenge", "state", "nonce");
        assertThat(asked.text("redirect_uri", 100)).isEqualTo(gateway.url() + "/login/oauth2/code/oidc");
        company.logIn(browser, subject, Map.of("groups", List.of("widgets-devs")))
                .expect(200);
        assertThat(company.requests).anyMatch(request -> request.contains("code_verifier="));
    }

    @Test
    void groupsGiveRolesAndAreSynchronisedAtEachSignIn() {
        Browser first = company.signIn(
                subject, Map.of("name", "Ana", "groups", List.of("widgets-devs", "WIDGETS-LEADS", "platform")));
        assertThat(teams(first)).containsExactly("widgets:owner");
        assertThat(first.me().at("/organisationRoles/0").asString()).isEqualTo("admin");
        String token = first.connect("codex", "laptop");

        Browser second = company.signIn(subject, Map.of("name", "Ana B", "groups", "gadgets-devs"));

        assertThat(second.id()).isEqualTo(first.id());
        assertThat(teams(first)).containsExactly("gadgets:member");
        assertThat(first.me().path("organisationRoles")).isEmpty();
        assertThat(Events.of(gateway, AuditSearchTerm.MEMBER, first.id())
                        .get(0)
                        .at("/details/roles")
                        .asString())
                .isEqualTo("gadgets:member");
        assertThat(Admission.on(gateway, token)).isEqualTo("member_removed");
    }

    @Test
    void somebodyInNoTeamIsToldWhomToAsk() {
        Browser browser = company.signIn(subject, Map.of()).expect(403);
        assertThat(browser.text()).contains("not in a team", "#memory-help", subject);

        assertThat(browser.open("/auth/connect?callback=http://localhost:19876/callback")
                        .expect(403)
                        .text())
                .contains("#memory-help");
    }

    @Test
    void anEmailInTheTeamsFileGoesOnlyToTheFirstPersonVerifiedToHaveIt() {
        assertThat(teams(company.signIn("unverified", Map.of("email", "lead@example.com"))))
                .isEmpty();
        assertThat(teams(company.signIn("denied", Map.of("email", "lead@example.com", "email_verified", false))))
                .isEmpty();

        assertThat(teams(company.signIn("real", Map.of("email", "Lead@Example.com", "email_verified", true))))
                .containsExactly("widgets:owner");

        assertThat(teams(company.signIn("successor", Map.of("email", "lead@example.com", "email_verified", true))))
                .isEmpty();
    }

    @Test
    void aRoleFromTheTeamsFileCannotBeSilentlyKeptThroughTheApi() {
        Browser contractor = company.signIn("contractor-7", Map.of());
        assertThat(teams(contractor)).containsExactly("widgets:reader");
        Browser lead = company.signIn(subject, Map.of("groups", List.of("widgets-leads")));

        gateway.admin().delete("/api/teams/widgets/members/" + contractor.id()).expect(409);
        gateway.admin()
                .put("/api/teams/widgets/members/" + lead.id(), Map.of("role", "reader"))
                .expect(409);
    }

    @Test
    void aPointerInPlaceOfGroupsIsExplainedAndNeverFollowed() {
        Browser before = company.signIn(subject, Map.of("groups", List.of("widgets-devs")));

        Browser after = company.signIn(
                subject,
                Map.of(
                        "_claim_names", Map.of("groups", "src1"),
                        "_claim_sources", Map.of("src1", Map.of("endpoint", company.origin + "/getMemberObjects"))));

        assertThat(after.expect(403).text()).contains("too many groups", "Your teams have not changed");
        assertSignedOut(after);
        assertThat(teams(before)).containsExactly("widgets:member");
        assertThat(company.requests).noneMatch(request -> request.contains("getMemberObjects"));
    }

    @Test
    void anAnswerWorksOnceAndOnlyInTheBrowserThatAsked() {
        var ana = new Browser(gateway.url());
        String answer = company.logIn(
                        new Browser(company.origin)
                                .open(ana.open("/auth/provider").location()),
                        subject,
                        Map.of())
                .location();

        Browser bo = company.browser().open(answer).expect(400);
        assertSignedOut(bo);

        assertThat(ana.open(answer).id()).isNotEmpty();
        ana.open(answer).expect(400);
    }

    @ParameterizedTest
    @CsvSource({"nonce, another", "aud, another-client", "iss, http://127.0.0.1/another"})
    void anIdTokenMeantForSomethingElseIsRefused(String claim, String value) {
        assertSignedOut(company.signIn(subject, Map.of(claim, value)).expect(403));
    }

    @Test
    void aRefusalByTheProviderShowsItsCodeAndNoFreeText() {
        var browser = new Browser(gateway.url());
        String state = FormFields.parse(
                        URI.create(browser.open("/auth/provider").location()).getRawQuery())
                .text("state", 100);

        browser.open("/login/oauth2/code/oidc?error=access_denied&error_description=Call+us&state=" + state);

        assertThat(browser.expect(403).text()).contains("access_denied").doesNotContain("Call us");
    }

    @Test
    void anInvitationLeadsThroughTheProviderAndCannotSkipIt() {
        String link = gateway.admin()
                .post("/api/teams/gadgets/invitations", Map.of("role", "reader"))
                .json()
                .path("url")
                .asString();
        Browser browser = company.logIn(company.browser().open(link), subject, Map.of());
        Map<String, String> form = browser.form("/auth/invitation");

        Browser anonymous = company.browser()
                .open(gateway.bean(SignInLinks.class).forAdministrator().block());
        anonymous
                .post(
                        "/auth/invitation",
                        form,
                        "csrf",
                        anonymous.form("/auth/link").get("csrf"),
                        "name",
                        "Eve")
                .expect(400);

        assertThat(teams(browser.submit("/auth/invitation"))).containsExactly("gadgets:reader");
    }

    @Test
    void aSessionEndsAfterTwelveHours() {
        Browser browser = company.signIn(subject, Map.of());

        gateway.sql(
                "UPDATE browser_session SET created_at = now() - interval '12 hours' WHERE member_id = ?::uuid",
                browser.id());

        assertSignedOut(browser);
    }

    @Test
    void aSuspendedPersonCannotSignInAgain() {
        gateway.admin()
                .put("/api/people/" + company.signIn(subject, Map.of()).id() + "/suspension", null)
                .expect(204);

        Browser browser = company.signIn(subject, Map.of());

        assertThat(browser.expect(403).text()).contains("suspended");
        assertSignedOut(browser);
    }
}
