package dev.memgate.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionsTest {

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Browser ana = team.person("Ana", "owner");

    private String pathOfAnasToken() {
        return "/api/tokens/"
                + ana.api().get("/api/me/tokens").json().at("/tokens/0/id").asString();
    }

    @Test
    void aSuspensionStopsEverythingAndReinstatementRevivesOnlyWhatWasAlive() {
        String revoked = ana.connect("codex", "old");
        ana.api().delete(pathOfAnasToken()).expect(204);
        List<String> tokens = List.of(revoked, ana.connect("codex", "laptop"), ana.connect("omp", "desk"));
        String suspension = "/api/people/" + ana.id() + "/suspension";
        Client session = ana.api();
        assertThat(tokens)
                .map(token -> Admission.on(gateway, token))
                .containsExactly("token_revoked", "admitted", "admitted");

        gateway.admin().put(suspension, null).expect(204);
        assertThat(tokens)
                .map(token -> Admission.on(gateway, token))
                .containsExactly("token_revoked", "member_suspended", "member_suspended");
        session.get("/api/me").expect(401);

        gateway.admin().delete(suspension).expect(204);
        assertThat(tokens)
                .map(token -> Admission.on(gateway, token))
                .containsExactly("token_revoked", "admitted", "admitted");
        session.get("/api/me").expect(401);
    }

    @Test
    void aRemovedMembersSessionLosesTheTeamAtOnce() {
        Client session = ana.api();
        session.get(team.path() + "/tokens").expect(200);

        gateway.admin().delete(team.path() + "/members/" + ana.id()).expect(204);

        session.get(team.path() + "/tokens").expect(403);
    }

    @Test
    void aChangeByCookieNeedsTheCsrfToken() {
        String body = "{\"policy\": {\"captures\": \"shared\"}}";

        ana.withCookies(gateway.url()).put(team.path(), body).expect(403);
        ana.withCookies(gateway.url())
                .with("X-CSRF-Token", Credentials.generate())
                .put(team.path(), body)
                .expect(403);
        ana.api().with("Sec-Fetch-Site", "cross-site").put(team.path(), body).expect(403);
        assertThat(ana.api().get(team.path()).json().path("policyVersion").asInt())
                .isEqualTo(1);

        ana.api().with("Sec-Fetch-Site", "same-origin").put(team.path(), body).expect(200);
    }

    @Test
    void signingOutEndsTheSessionOnTheServer() {
        Client copiedCookie = ana.api();

        copiedCookie.post("/auth/sign-out", null).expect(303);

        copiedCookie.get("/api/me").expect(401);
    }

    @Test
    void aCookieFromBeforeSignInIsWorthNothingAfterIt() {
        String link = gateway.admin()
                .post(team.path() + "/invitations", "{}")
                .json()
                .path("url")
                .asString();
        Browser bo = new Browser(gateway.url()).open(link);
        Client planted = bo.withCookies(gateway.url());

        bo.submit("/auth/invitation", "name", "Bo").expect(200);

        planted.get("/api/me").expect(401);
    }

    @Test
    void onePersonCannotRevokeAnothersToken() {
        String token = ana.connect("codex", "laptop");

        Browser bo = team.person("Bo", "member");

        bo.api().delete(pathOfAnasToken()).expect(404);

        assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
    }

    @Test
    void anUnusedSessionEnds() {
        Client session = ana.api();

        gateway.sql(
                "UPDATE browser_session SET seen_at = now() - interval '181 days' WHERE member_id = ?::uuid", ana.id());

        session.get("/api/me").expect(401);
    }

    @Test
    void theSweepTakesWhatHasExpiredAndNothingElse() {
        gateway.admin().post(team.path() + "/invitations", "{}").expect(200);
        gateway.sql("UPDATE invitation SET expires_at = now() - interval '1 day' WHERE team_id = ?", team.id());
        gateway.admin().post(team.path() + "/invitations", "{}").expect(200);

        gateway.bean(SignInCleanup.class).sweep().block();

        assertThat(gateway.sql("SELECT 1 FROM invitation WHERE team_id = ?", team.id()))
                .hasSize(1);
        ana.api().get("/api/me").expect(200);
    }
}
