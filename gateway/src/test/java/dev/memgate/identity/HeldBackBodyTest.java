package dev.memgate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.RawRequest;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Access that ends between a request's headers and its body has ended for that request too. */
class HeldBackBodyTest {

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();

    @Test
    void aDemotedOwnerCannotPromoteThemselvesAgain() throws IOException {
        Browser ana = team.person("Ana", "owner");
        String member = team.path() + "/members/" + ana.id();

        int status = send(
                "PUT " + member,
                RawRequest.session(ana),
                "{\"role\": \"owner\"}",
                () -> gateway.admin().put(member, Map.of("role", "reader")).expect(200));

        assertThat(status).isEqualTo(403);
        assertThat(ana.me().at("/teams/0/role").asString()).isEqualTo("reader");
    }

    @Test
    void aRemovedMemberImportsNothing() throws IOException {
        Browser ana = team.person("Ana", "member");
        String id = ana.id();
        String marker = Agent.marker();

        int status = send(
                "POST " + team.path() + "/import?tag=" + Agent.REPOSITORY,
                RawRequest.session(ana),
                "{\"text\": \"" + marker + "\"}",
                () -> gateway.admin().delete(team.path() + "/members/" + id).expect(204));

        assertThat(status).isEqualTo(403);
        assertThat(parts()).isZero();
        assertThat(FakeUpstream.shared().requests(marker)).isEmpty();
    }

    @Test
    void anImportStopsAtItsNextStepOnceItsMemberIsRemoved() throws SQLException {
        Browser ana = team.person("Ana", "member");
        String id = ana.id();
        String lines = IntStream.range(0, 150)
                .mapToObj(i -> "{\"text\": \"Note " + i + "\"}\n")
                .collect(Collectors.joining());
        CompletableFuture<Reply> reply;
        try (Connection blocker = gateway.connection();
                Statement lock = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            lock.execute("LOCK TABLE part IN SHARE MODE");
            reply = ana.api().sendAsync("POST", team.path() + "/import?tag=main", lines);
            Agent.eventually(() -> assertThat(gateway.sql("SELECT 1 FROM pool WHERE team_id = ?", team.id()))
                    .isNotEmpty());
            gateway.sql("DELETE FROM role_grant WHERE member_id = ?::uuid", id);
            blocker.commit();
        }

        reply.join().expect(403);
        assertThat(parts()).isLessThanOrEqualTo(100);
    }

    private int parts() {
        return gateway.sql("SELECT 1 FROM part JOIN side ON side.id = part.side_id WHERE side.team_id = ?", team.id())
                .size();
    }

    @Test
    void aSessionThatHasEndedGetsNoToken() throws IOException {
        Browser ana = team.person("Ana", "member");
        String form = "callback=http://localhost:19876/callback&client=codex&machine=desk&team=" + team.name();

        int status = send(
                "POST /auth/connect",
                RawRequest.session(ana),
                form,
                () -> ana.api().post("/auth/sign-out", null).expect(303));

        assertThat(status).isEqualTo(400);
        assertThat(gateway.sql("SELECT 1 FROM token WHERE team_id = ?", team.id()))
                .isEmpty();
    }

    @Test
    void aRevokedTokenWritesNothing() throws IOException {
        TestToken token = team.member("ci").token();
        String marker = Agent.marker();

        int status = send(
                "POST /v3/documents",
                "Authorization: Bearer " + token.secret(),
                "{\"content\": \"" + marker + "\"}",
                token::revoke);

        assertThat(status).isEqualTo(401);
        assertThat(gateway.sql("SELECT 1 FROM part WHERE token_id = ?", token.id()))
                .isEmpty();
        assertThat(FakeUpstream.shared().requests(marker)).isEmpty();
    }

    /** The gateway says "100 Continue" when it turns to the body, which is after it has let the sender in. */
    private int send(String route, String credential, String body, Runnable meanwhile) throws IOException {
        try (var request =
                RawRequest.open(gateway.url(), route, credential + "\r\nExpect: 100-continue", body.length())) {
            assertThat(request.status()).isEqualTo(100);
            meanwhile.run();
            return request.send(body.getBytes(UTF_8)).status();
        }
    }
}
