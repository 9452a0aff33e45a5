package dev.memgate.identity.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.identity.SignInLinks;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LinksTest {

    private static final String INVITATION = "/auth/invitation";

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();

    private Browser browser() {
        return new Browser(gateway.url());
    }

    private String invitationBy(Browser owner) {
        return owner.api()
                .post(team.path() + "/invitations", Map.of("role", "reader"))
                .expect(200)
                .json()
                .path("url")
                .asString();
    }

    @Test
    void anAdminLinkWorksOnceAndSpendsTheOlderOnes() {
        SignInLinks links = gateway.bean(SignInLinks.class);
        String older = links.forAdministrator().block();
        String link = links.forAdministrator().block();
        Browser preview = browser().open(link).expect(200);

        Browser operator = browser().open(link).submit("/auth/link").expect(200);

        assertThat(operator.me().at("/organisationRoles/0").asString()).isEqualTo("admin");
        preview.submit("/auth/link").expect(410);
        browser().open(older).expect(410);
    }

    @Test
    void aLinkExpires() {
        String id = team.person("Ana", "member").id();
        String link =
                gateway.bean(SignInLinks.class).forInvited(UUID.fromString(id)).block();
        Browser browser = browser().open(link).expect(200);

        gateway.sql("UPDATE sign_in_link SET expires_at = now() WHERE member_id = ?::uuid", id);

        browser.submit("/auth/link").expect(410);
    }

    @Test
    void anInvitationMakesOneNewPersonWhateverNameTheyGive() {
        Browser ana = team.person("Ana", "owner");
        String link = invitationBy(ana);
        Browser late = browser().open(link);

        Browser joiner = browser().open(link).submit(INVITATION, "name", "Ana").expect(200);

        assertThat(joiner.id()).isNotEqualTo(ana.id());
        assertThat(joiner.me().at("/teams/0/role").asString()).isEqualTo("reader");
        late.submit(INVITATION, "name", "Bo").expect(410);
    }

    @Test
    void aMistakeDoesNotUseAnInvitationUp() {
        Browser ana = team.person("Ana", "owner");
        String link = invitationBy(ana);

        browser().open(link).submit(INVITATION, "name", " ").expect(400);
        assertThat(ana.open(link).submit(INVITATION).text()).contains("already in");

        assertThat(ana.me().at("/teams/0/role").asString()).isEqualTo("owner");
        browser().open(link).submit(INVITATION, "name", "Bo").expect(200);
    }

    @Test
    void anInvitationDiesWithItsMakersRightToInvite() {
        Browser ana = team.person("Ana", "owner");
        String link = invitationBy(ana);

        gateway.admin()
                .put(team.path() + "/members/" + ana.id(), Map.of("role", "member"))
                .expect(200);

        browser().open(link).expect(410);
        ana.api().post(team.path() + "/invitations", "{}").expect(403);
    }

    @Test
    void aWithdrawnOrExpiredInvitationIsDead() {
        JsonNode withdrawn =
                gateway.admin().post(team.path() + "/invitations", "{}").json();
        gateway.admin()
                .delete(team.path() + "/invitations/" + withdrawn.path("id").asString())
                .expect(204);
        JsonNode expired =
                gateway.admin().post(team.path() + "/invitations", "{}").json();
        gateway.sql("UPDATE invitation SET expires_at = now() WHERE team_id = ?", team.id());

        browser().open(withdrawn.path("url").asString()).expect(410);
        browser().open(expired.path("url").asString()).expect(410);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "//other.example",
                "/\\other.example",
                "/\t/other.example",
                "https://other.example",
                "other.example",
                "",
                "javascript:alert(1)",
                "/a\r\nSet-Cookie: a=b",
                "/\u3002"
            })
    void signInReturnsOnlyToALocalPath(String next) {
        assertThat(SignInEntrance.localOrHome(next)).isEqualTo("/");
        assertThat(SignInEntrance.localOrHome("/auth/device?user_code=A")).isEqualTo("/auth/device?user_code=A");
    }
}
