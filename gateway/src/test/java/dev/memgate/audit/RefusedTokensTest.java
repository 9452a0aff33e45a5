package dev.memgate.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the audit log says of calls with a token that no longer works. */
class RefusedTokensTest {

    private final Gateway gateway = Gateway.shared();
    private final Client api = gateway.admin();
    private final Admin.TestTeam team = Admin.of(gateway).team();
    private final Browser ana = team.person("Ana", "member");
    private final Client agent = gateway.client(ana.connect("codex", "wsl"));
    private final String tokenId =
            ana.api().get("/api/me/tokens").json().at("/tokens/0/id").asString();

    @Test
    void aRevokedTokensCallsAreItsHoldersAndMakeFewEvents() {
        api.delete("/api/tokens/" + tokenId).expect(204);

        agent.get("/v3/session").expect(401);

        JsonNode own = ana.api().get("/api/me/calls").json().at("/calls/0/event");
        assertThat(Stream.of("action", "outcome", "member", "tokenId", "machine")
                        .map(key -> own.path(key).asString()))
                .containsExactly("session.get", "token_revoked", "Ana", tokenId, "wsl");
        assertThat(own.has("address")).isTrue();

        for (int i = 1; i < 40; i++) {
            agent.get("/v3/session").expect(401);
        }
        gateway.bean(AuditLog.class).recordCounts().block();

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(events("token_revoked").stream()
                                .mapToInt(event -> event.at("/details/count").asInt(1))
                                .sum())
                        .isEqualTo(40));
        // The first call and a sum, and the same again if a minute ended meanwhile.
        assertThat(events("token_revoked")).hasSizeBetween(2, 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token_expired    | UPDATE token SET expires_at = now() WHERE member_id = ?
            member_suspended | UPDATE member SET suspended = true WHERE id = ?
            sign_in_lapsed   | UPDATE member SET lapsed = true WHERE id = ?
            member_removed   | DELETE FROM role_grant WHERE member_id = ?
            """)
    void soAreThoseOfATokenThatEndedInAnotherWay(String outcome, String change) {
        gateway.sql(change, UUID.fromString(ana.id()));

        agent.get("/v3/session").expect(401);

        assertThat(events(outcome))
                .extracting(event -> event.path("machine").asString())
                .containsExactly("wsl");
    }

    @Test
    void anErasedPersonsMachineAddsNothingAboutThem() {
        api.put("/api/people/" + ana.id() + "/erasure", Map.of("reason", "She asked for it", "sharedMemories", "keep"))
                .expect(200);

        agent.get("/v3/session").expect(401);
        gateway.bean(AuditLog.class).recordCounts().block();

        assertThat(events("token_revoked")).isEmpty();
    }

    private List<JsonNode> events(String outcome) {
        return api.get("/api/audit/events?tokenId=" + tokenId + "&outcome=" + outcome)
                .json()
                .path("events")
                .valueStream()
                .toList();
    }
}
