package dev.memgate.capture;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that share a transaction must come out as if each had had its own. */
class GroupedCapturesTest {

    private static final String HOLDS_ITS_GROUP = "holds-its-group";
    private static final String FAILS_ITS_GROUP = "fails-its-group";

    private final Gateway gateway = Gateway.shared();
    private final Admin.TestTeam team = Admin.of(gateway).team("{\"projectPool\": \"ours\"}");
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final Agent bo = Agent.of(gateway, team.member("bo"));
    private final Agent stranger = Agent.of(gateway, Admin.of(gateway).team().member("cy"));

    @BeforeEach
    void letTagsSteerTheDatabase() {
        gateway.sql("""
                CREATE FUNCTION steer() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
                    IF new.tag = '%s' THEN PERFORM pg_advisory_xact_lock(7); END IF;
                    IF new.tag = '%s' THEN RAISE 'refused'; END IF;
                    RETURN new;
                END $$;
                CREATE TRIGGER steer BEFORE INSERT ON document FOR EACH ROW EXECUTE FUNCTION steer()""".formatted(HOLDS_ITS_GROUP, FAILS_ITS_GROUP));
    }

    @AfterEach
    void stopSteering() {
        gateway.sql("DROP FUNCTION steer CASCADE");
    }

    @Test
    void appendsRetriesAndEqualCustomIdsOfOtherMembersKeepTheirMeaning() throws SQLException {
        Client firstTry = ana.http().with("x-stainless-retry-count", "0");
        Client retry = ana.http().with("x-stainless-retry-count", "1");

        List<Reply> replies = inOneGroup(List.of(
                () -> send(firstTry, Agent.REPOSITORY, "session", "one"),
                () -> send(bo.http(), Agent.REPOSITORY, "session", "not Ana's"),
                () -> send(retry, Agent.REPOSITORY, "session", "one"),
                () -> send(firstTry, Agent.REPOSITORY, "session", "two"),
                () -> send(firstTry, Agent.REPOSITORY, "session", "two"),
                () -> send(stranger.http(), Agent.REPOSITORY, "session", "elsewhere")));

        List<String> ids = replies.stream().map(GroupedCapturesTest::id).toList();
        assertThat(List.of(ids.get(2), ids.get(3), ids.get(4))).containsOnly(ids.get(0));
        assertThat(lines(ana, ids.get(0))).containsExactly("one", "two", "two");
        assertThat(lines(bo, ids.get(1))).containsExactly("not Ana's");
        assertThat(lines(stranger, ids.get(5))).containsExactly("elsewhere");
        assertThat(gateway.sql(
                        "SELECT DISTINCT xmin::text FROM document WHERE id IN (?, ?, ?)",
                        ids.get(0),
                        ids.get(1),
                        ids.get(5)))
                .as("transactions")
                .hasSize(1);
        assertThat(changedBy(replies.get(1))).containsExactly(ids.get(1));
    }

    @Test
    void aWriteThatTheDatabaseRefusesFailsAlone() throws SQLException {
        String kept = Agent.marker();
        String refused = Agent.marker();

        List<Reply> replies = inOneGroup(List.of(
                () -> send(ana.http(), "notes", "a", kept),
                () -> send(stranger.http(), FAILS_ITS_GROUP, "b", refused)));

        String id = ana.delivered(id(replies.get(0)));
        assertThat(FakeUpstream.shared().documentsContaining(kept)).hasSize(1);
        assertThat(changedBy(replies.get(0))).containsExactly(id);
        replies.get(1).expect(503);
        assertThat(FakeUpstream.shared().requests(refused)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "review"})
    void aWriteThatATranscriptOvertakesUnderItsCustomIdStaysPrivate(String sharedWrites) throws SQLException {
        team.policy(Map.of("projectPool", "ours", "sharedWrites", sharedWrites));
        String secret = Agent.marker();

        List<Reply> replies = inOneGroup(List.of(() -> send(bo.http(), Agent.REPOSITORY, "session", secret), () -> {
            // Too long for a group, so it does not wait.
            bo.converse(Agent.REPOSITORY, "session", "a long turn ".repeat(6000));
            return send(stranger.http(), "notes", "other", "other");
        }));

        bo.delivered(id(replies.get(0)));
        assertThat(gateway.admin().get(team.path() + "/inbox").expect(200).text())
                .doesNotContain(secret);
        assertThat(ana.recall(Agent.REPOSITORY, secret)).isEmpty();
    }

    /** Holds up a group of one, and sends the calls in order while it waits. */
    private List<Reply> inOneGroup(List<Supplier<CompletableFuture<Reply>>> calls) throws SQLException {
        List<CompletableFuture<Reply>> replies = new ArrayList<>();
        try (var connection = gateway.connection();
                var statement = connection.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(7)");
            CompletableFuture<Reply> holder = send(ana.http(), HOLDS_ITS_GROUP, "held", "held");
            eventually(() -> assertThat(gateway.sql(
                            "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted"))
                    .hasSize(1));
            for (Supplier<CompletableFuture<Reply>> call : calls) {
                replies.add(call.get());
                eventually(() -> assertThat(gateway.bean(AppendCommitter.class).waiting())
                        .isEqualTo(replies.size()));
            }
            statement.execute("SELECT pg_advisory_unlock(7)");
            holder.join().expect(200);
        }
        return replies.stream().map(CompletableFuture::join).toList();
    }

    private static CompletableFuture<Reply> send(Client client, String tag, String customId, String content) {
        return client.sendAsync(
                "POST", "/v3/documents", Map.of("containerTag", tag, "customId", customId, "content", content));
    }

    private static String id(Reply reply) {
        return reply.expect(200).json().path("id").asString();
    }

    private static List<String> lines(Agent reader, String id) {
        return reader.get(id)
                .path("content")
                .asString()
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }

    private List<String> changedBy(Reply reply) {
        return Events.of(gateway, AuditSearchTerm.REQUEST, reply.header("x-request-id")).stream()
                .flatMap(event -> event.path("changed").valueStream())
                .map(id -> id.asString())
                .toList();
    }
}
