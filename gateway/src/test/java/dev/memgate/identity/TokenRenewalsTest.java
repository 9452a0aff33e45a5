package dev.memgate.identity;

import static dev.memgate.identity.Admission.ADMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TokenRenewalsTest {
    private final Gateway gateway = Gateway.shared();
    private final Admin.TestToken token = Admin.of(gateway).team().member("ci").token();

    @Test
    void theOldSecretWorksUntilTheNewOneIsFirstUsed() {
        change("expires_at = now() + interval '3 days'");
        Agent.eventually(() -> assertThat(end(described(token.secret()))).isBefore(inDays(4)));

        JsonNode renewal = renew(token.secret()).expect(200).json();

        assertThat(end(renewal)).isBetween(inDays(89), inDays(90));
        assertThat(end(described(token.secret()))).isBefore(inDays(4));
        assertThat(end(described(secret(renewal)))).isEqualTo(end(renewal));
        assertThat(Admission.caller(gateway, secret(renewal)).tokenId()).isEqualTo(token.id());
        assertThat(Admission.on(gateway, token.secret())).isEqualTo("token_expired");
        renew(token.secret()).expect(401);
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, token.id()))
                .containsExactly("token.issue ok", "token.renew ok");
    }

    @Test
    void hooksThatRenewTogetherGetTheSameSecret() {
        List<CompletableFuture<Reply>> replies = Stream.generate(
                        () -> gateway.client(token.secret()).sendAsync("POST", "/self/token/renewal", null))
                .limit(4)
                .toList();

        assertThat(replies.stream()
                        .map(reply -> secret(reply.join().expect(200).json()))
                        .distinct())
                .singleElement()
                .satisfies(secret -> assertThat(Admission.on(gateway, secret)).isEqualTo(ADMITTED));
    }

    @Test
    void aRenewalWhoseReplyWasLostCanBeRepeated() {
        String lost = secret(renew(token.secret()).expect(200).json());
        change("renewed_at = now() - interval '1 day'");

        String second = secret(renew(token.secret()).expect(200).json());

        assertThat(Admission.on(gateway, lost)).isEqualTo("token_unknown");
        assertThat(Admission.on(gateway, second)).isEqualTo(ADMITTED);
        assertThat(gateway.sql("SELECT * FROM token WHERE id = ?", token.id()).toString())
                .doesNotContain(second.substring(3));
    }

    @Test
    void renewalsEndAYearAfterTheIssue() {
        change("created_at = now() - interval '355 days', expires_at = now() + interval '1 day'");

        JsonNode last = renew(token.secret()).expect(200).json();

        assertThat(end(last)).isBetween(inDays(9), inDays(11));
        assertThat(renew(secret(last)).expect(403).json().path("code").asString())
                .isEqualTo("token_not_renewable");
        assertThat(Admission.on(gateway, secret(last))).isEqualTo(ADMITTED);
    }

    @Test
    void aRevocationEndsBothSecrets() {
        String renewed = secret(renew(token.secret()).expect(200).json());

        token.revoke();

        assertThat(Admission.on(gateway, token.secret())).isEqualTo("token_revoked");
        assertThat(Admission.on(gateway, renewed)).isEqualTo("token_revoked");
    }

    private Reply renew(String secret) {
        return gateway.client(secret).post("/self/token/renewal", null);
    }

    private JsonNode described(String secret) {
        return gateway.client(secret).get("/self/token").expect(200).json();
    }

    private void change(String assignment) {
        gateway.sql("UPDATE token SET " + assignment + " WHERE id = ?", token.id());
    }

    private static String secret(JsonNode renewal) {
        return renewal.path("token").asString();
    }

    private static Instant end(JsonNode reply) {
        return Instant.parse(reply.path("expiresAt").asString());
    }

    private static Instant inDays(int days) {
        return Instant.now().plus(Duration.ofDays(days));
    }
}
