package dev.memgate.identity.provider;

import static dev.memgate.identity.Admission.ADMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Events;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a person whom the directory deactivates or deletes. */
class ScimLeaversTest extends ScimFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"op\": \"Replace\", \"path\": \"active\", \"value\": \"False\"}",
                "{\"op\": \"Add\", \"path\": \"urn:ietf:params:scim:schemas:core:2.0:User:Active\", \"value\": false}",
                "{\"op\": \"replace\", \"value\": {\"active\": false}}"
            })
    void aDeactivationStopsTokensSessionsAndSignIns(String operation) {
        Browser ana = signIn();
        String token = ana.connect("codex", "laptop");
        String user = create(address, subject);

        assertThat(patch(user, operation).expect(200).json().path("active").isBoolean())
                .isTrue();

        assertThat(Admission.on(gateway, token)).isEqualTo("member_suspended");
        ana.withCookies(gateway.url()).get("/api/me").expect(401);
        signIn().expect(403);
        assertThat(find(USERS, "externalId eq \"%s\"".formatted(subject))
                        .at("/Resources/0/active")
                        .asBoolean(true))
                .isFalse();
    }

    @Test
    void aReactivationUndoesNothingThatWasDoneByHand() {
        String user = create(address, subject);
        Browser ana = signIn();
        String suspension = "/api/people/" + ana.id() + "/suspension";
        String kept = ana.connect("codex", "laptop");
        String revoked = ana.connect("codex", "lost");
        gateway.client(revoked).delete("/self/token").expect(204);

        setActive(user, false);
        gateway.admin().delete(suspension).expect(409);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, revoked)).isEqualTo("token_revoked");
        ana.withCookies(gateway.url()).get("/api/me").expect(401);

        setActive(user, false);
        gateway.admin().put(suspension, null).expect(204);
        setActive(user, true);
        setActive(user, false);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo("member_suspended");
        gateway.admin().delete(suspension).expect(204);
        setActive(user, false);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo(ADMITTED);
    }

    @Test
    void somebodyWhoWasDeactivatedBeforeTheirFirstSignInIsRefused() {
        setActive(create(address, subject), false);

        signIn().expect(403);
    }

    @Test
    void anAddressJoinsOnlyIfItIsVerifiedAndNeverPassesToItsNextHolder() {
        String user = create(address, "nickname");
        Map<String, Object> claims =
                Map.of("groups", List.of("widgets-devs"), "email", address, "email_verified", true);
        String imitator = company.signIn("other" + subject, Map.of("groups", List.of("widgets-devs"), "email", address))
                .connect("codex", "laptop");
        Browser ana = company.signIn(subject, claims);
        String person = ana.id();
        String token = ana.connect("codex", "laptop");
        var agent = new Agent(gateway.client(token));
        String note = agent.delivered(agent.save(Agent.REPOSITORY, Agent.marker()));

        directory.delete(user).expect(204);

        directory.get(user).expect(404);
        assertThat(Admission.on(gateway, imitator)).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, token)).isEqualTo("token_revoked");
        new Agent(gateway.client(imitator)).get(note);
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, person))
                .containsExactly("scim_user.delete ok", "person.deactivate ok");

        String successor = create(address, "another-nickname");
        company.signIn(subject, claims).expect(403);
        directory.delete(successor).expect(204);
        create(address, subject);
        assertThat(company.signIn(subject, claims).id()).isEqualTo(person);
    }

    @Test
    void theExportShowsWhatTheDirectorySentAndAnErasureRemovesIt() {
        String user = create(address, subject);
        String person = "/api/people/" + signIn().id();
        assertThat(gateway.admin().get(person + "/export").expect(200).text()).contains("directoryUser", "Ruiz");

        gateway.admin()
                .put(person + "/erasure", Map.of("reason", "asked", "sharedMemories", "keep"))
                .expect(200);

        directory.get(user).expect(404);
        assertThat(gateway.sql("SELECT * FROM scim_resource").toString()).doesNotContain(address);
    }

    private void setActive(String user, boolean active) {
        directory
                .put(user, user(address, subject).replace("\"active\": true", "\"active\": " + active))
                .expect(200);
    }
}
