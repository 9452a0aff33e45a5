package dev.memgate.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.memory.Problem;
import dev.memgate.team.Role;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestMember;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class TokensTest {

    private static final Duration CEILING = Duration.ofMinutes(1);

    private final Gateway gateway = Gateway.shared();
    private final Tokens tokens = gateway.bean(Tokens.class);
    private final TestTeam team = Admin.of(gateway).team();
    private final TestMember ana = team.member("ana");

    private Caller caller(TestToken token) {
        return tokens.presented("Bearer " + token.secret()).check().block();
    }

    private void assertRefused(String header, IdentityError error) {
        assertThatThrownBy(() -> tokens.presented(header).check().block())
                .isInstanceOfSatisfying(Problem.class, problem -> {
                    assertThat(problem.error()).isEqualTo(error);
                    assertThat(problem.message()).contains(gateway.url() + "/auth/sign-in");
                });
    }

    @Test
    void aTokenNamesItsCallerAndIsKeptOnlyAsAHash() {
        TestToken token = ana.token("codex", "build-01");

        assertThat(tokens.presented("bearer  " + token.secret() + " ").check().block())
                .isEqualTo(new Caller(
                        team.id(), team.name(), ana.id(), "ana", null, Role.MEMBER, token.id(), "codex", "build-01"));
        String secret = token.secret().substring(3);
        assertThat(gateway.sql("SELECT * FROM token WHERE id = ?", token.id()).toString())
                .doesNotContain(secret);
        assertThat(gateway.admin().get(team.path() + "/tokens").text())
                .contains("build-01")
                .doesNotContain(secret);
    }

    @Test
    void missingAndUnknownTokensAreToldApart() {
        assertRefused(null, IdentityError.TOKEN_MISSING);
        assertRefused("Basic YTpi", IdentityError.TOKEN_MISSING);
        assertRefused("Bearer sm_short", IdentityError.TOKEN_UNKNOWN);
        assertRefused("Bearer sm_" + Credentials.generate(), IdentityError.TOKEN_UNKNOWN);
        assertRefused("Bearer " + Gateway.ADMIN_TOKEN, IdentityError.TOKEN_UNKNOWN);
    }

    @Test
    void aRevocationOrANewRoleShowsAtOnce() {
        TestToken token = ana.token();
        assertThat(caller(token).role()).isEqualTo(Role.MEMBER);

        team.member("ana", "reader");
        assertThat(caller(token).role()).isEqualTo(Role.READER);

        token.revoke();
        assertRefused("Bearer " + token.secret(), IdentityError.TOKEN_REVOKED);
    }

    @Test
    void aRemovedMembersTokensStayDeadWhenTheyReturn() {
        Browser bo = team.person("Bo", "member");
        String membership = team.path() + "/members/" + bo.id();
        String token = bo.connect("codex", "laptop");
        Admission.caller(gateway, token);

        gateway.admin().delete(membership).expect(204);
        assertRefused("Bearer " + token, IdentityError.TOKEN_REVOKED);

        gateway.admin().put(membership, "{}").expect(200);
        assertRefused("Bearer " + token, IdentityError.TOKEN_REVOKED);
    }

    @Test
    void aTokenLastsNinetyDays() {
        TestToken token = ana.token();
        Token stored = tokens.find(token.id()).block();
        assertThat(Duration.between(stored.createdAt(), stored.expiresAt())
                        .plusSeconds(1)
                        .toDays())
                .isEqualTo(90);

        gateway.sql("UPDATE token SET expires_at = now() WHERE id = ?", token.id());
        assertRefused("Bearer " + token.secret(), IdentityError.TOKEN_EXPIRED);
    }

    @Test
    void theLastUseIsShown() {
        TestToken token = ana.token();
        assertThat(tokens.find(token.id()).block().lastUsedAt()).isNull();

        caller(token);

        await().atMost(CEILING)
                .until(() -> gateway.admin()
                        .get(team.path() + "/tokens")
                        .json()
                        .at("/tokens/0/lastUsedAt")
                        .isString());
    }

    @Test
    void aFloodOfWrongTokensTakesOneConnectionAndAGoodTokenStillPasses() throws SQLException {
        TestToken token = ana.token();
        CompletableFuture<Long> refused;
        CompletableFuture<Caller> good;
        try (Connection blocker = gateway.connection()) {
            blocker.setAutoCommit(false);
            blocker.createStatement().execute("LOCK TABLE token");
            refused = Flux.range(0, 3_000)
                    .flatMap(
                            i -> tokens.presented("Bearer sm_" + Credentials.generate())
                                    .check()
                                    .map(caller -> "admitted")
                                    .onErrorResume(
                                            Problem.class,
                                            problem -> Mono.just(problem.error().code())),
                            3_000)
                    .filter("token_unknown"::equals)
                    .count()
                    .toFuture();
            good = tokens.presented("Bearer " + token.secret()).check().toFuture();

            await().atMost(CEILING).until(() -> lookupsUnderWay() > 0);
            assertThat(lookupsUnderWay()).isEqualTo(1);
            blocker.rollback();
        }
        assertThat(refused.join()).isEqualTo(3_000);
        assertThat(good.join().tokenId()).isEqualTo(token.id());
    }

    private int lookupsUnderWay() {
        return gateway.sql("""
                SELECT 1 FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%token_secret%'""").size();
    }
}
