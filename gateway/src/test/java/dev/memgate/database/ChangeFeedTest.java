package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.http.DetachedWork;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** A second feed, behind a relay, stands for another replica. The database is its own, since versions are exact here. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ChangeFeedTest {

    private final Gateway gateway = Gateway.start(Map.of());
    private final ChangeFeed here = gateway.bean(ChangeFeed.class);
    private final TestTeam team = Admin.of(gateway).team();
    private final AtomicLong keys = new AtomicLong(1_000_000);
    private Relay relay;
    private ChangeFeed there;

    @BeforeAll
    void start() throws IOException {
        DatabaseAddress direct = gateway.bean(PostgresServer.class).address();
        relay = new Relay(direct.host(), direct.port());
        there = new ChangeFeed(
                new DatabaseAddress(
                        "127.0.0.1",
                        relay.port(),
                        direct.database(),
                        direct.user(),
                        direct.password(),
                        "disable",
                        null),
                gateway.bean(DatabaseClient.class),
                gateway.bean(DatabaseHeartbeat.class),
                Duration.ofSeconds(5));
    }

    @BeforeEach
    void awaitTrust() {
        relay.pass();
        await().until(() -> isTrusted(here) && isTrusted(there));
        catchUp();
    }

    @AfterAll
    void stop() throws IOException {
        relay.close();
        there.close();
        gateway.close();
    }

    @Test
    void aChangeShowsHereAtItsCommitAndThenElsewhereForItsKeyAlone() {
        long key = keys.incrementAndGet();
        long before = here.version(ChangeTopic.REMOVALS, key);
        long beforeThere = there.version(ChangeTopic.REMOVALS, key);
        long other = there.version(ChangeTopic.REMOVALS, -key);

        Long uncommitted = here.announce(ChangeTopic.REMOVALS, key)
                .then(Mono.fromSupplier(() -> here.version(ChangeTopic.REMOVALS, key)))
                .as(gateway.bean(TransactionalOperator.class)::transactional)
                .block();

        assertThat(here.version(ChangeTopic.REMOVALS, key)).isGreaterThan(before);
        assertThat(uncommitted).isEqualTo(before);
        catchUp();
        assertThat(there.version(ChangeTopic.REMOVALS, key)).isEqualTo(beforeThere + 1);
        assertThat(there.version(ChangeTopic.REMOVALS, -key)).isEqualTo(other);
    }

    @Test
    void aChangeThatCommitsAfterLaterOnesAndTheirSweepIsNotMissed() throws SQLException {
        try (Connection slow = gateway.connection()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("UPDATE token SET revoked_at = now() WHERE false");
            catchUp();
            here.sweep().block();
            long before = there.version(ChangeTopic.ACCESS);

            slow.commit();
            here.sweep().block();

            catchUp();
            assertThat(there.version(ChangeTopic.ACCESS)).isEqualTo(before + 1);
        }
    }

    @Test
    void aHintReachesListenersElsewhereAndCountsOnceHere() {
        long key = keys.incrementAndGet();
        List<Long> heard = new CopyOnWriteArrayList<>();
        there.listen(ChangeTopic.SIDE_CONTENTS, heard::add);
        long before = here.version(ChangeTopic.SIDE_CONTENTS, key);

        here.hint(ChangeTopic.SIDE_CONTENTS, key);

        await().until(() -> heard.contains(key));
        catchUp();
        assertThat(here.version(ChangeTopic.SIDE_CONTENTS, key)).isEqualTo(before + 1);
    }

    @Test
    void aReplicaThatCannotReadTheFeedTrustsNoCacheAfterThreeSeconds() {
        var loads = new AtomicLong();
        var cache = new FeedCache<Long, Long>(
                key -> there.version(ChangeTopic.REMOVALS, key),
                key -> Mono.just(loads.incrementAndGet()),
                10,
                Duration.ofHours(1));
        assertThat(cache.get(0L).block()).isEqualTo(cache.get(0L).block());

        relay.swallow();
        await().pollDelay(Duration.ofSeconds(3)).until(() -> true);

        assertThat(cache.ifKnown(0L)).isNull();
        assertThat(cache.get(0L).block()).isNotEqualTo(cache.get(0L).block());
        relay.refuse();
    }

    @Test
    void aLoadThatRacedWithAChangeIsNotKept() {
        var racing = new CompletableFuture<String>();
        var answers = new ArrayDeque<>(List.of(DetachedWork.outcomeOf(racing), Mono.just("new")));
        var cache = new FeedCache<Long, String>(
                key -> here.version(ChangeTopic.SIDE_CONTENTS, key), key -> answers.remove(), 10, Duration.ofHours(1));
        long key = keys.incrementAndGet();
        cache.get(key).subscribe();

        here.hint(ChangeTopic.SIDE_CONTENTS, key);
        racing.complete("old");

        assertThat(cache.get(key).block()).isEqualTo("new");
        assertThat(cache.ifKnown(key)).isEqualTo("new");
    }

    @Test
    void rowsFromARestoredBackupChangeNothingAndAreSweptWithTheOldOnes() {
        long before = there.version(ChangeTopic.QUARANTINES);
        gateway.sql("INSERT INTO change_feed VALUES ('9000000000', 'QUARANTINES')");
        gateway.sql("INSERT INTO change_feed (topic) VALUES ('OF_A_LATER_RELEASE')");
        catchUp();
        catchUp();
        assertThat(there.version(ChangeTopic.QUARANTINES)).isEqualTo(before);

        here.sweep().then(Mono.defer(here::sweep)).block();

        assertThat(gateway.sql("SELECT topic FROM change_feed WHERE topic IN ('QUARANTINES', 'OF_A_LATER_RELEASE')"))
                .isEmpty();
    }

    @Test
    void aTokenThatIsRevokedBySqlStopsWorking() {
        TestToken token = team.member("ana").token();
        Client agent = gateway.client(token.secret());
        catchUp();
        agent.post("/v4/search", Map.of("q", "anything")).expect(200);

        gateway.sql("UPDATE token SET revoked_at = now() WHERE id = ?", token.id());

        catchUp();
        agent.post("/v4/search", Map.of("q", "anything")).expect(401);
    }

    @Test
    void everyTableBehindATokenOrPolicyNotesItsChangesForThisReleaseAndTheLast() {
        var behindMembership = gateway.sql("""
          SELECT table_name::text FROM information_schema.view_table_usage
          WHERE view_name IN ('membership', 'held_role') AND table_name <> 'held_role'""");
        assertThat(behindMembership).isNotEmpty();
        behindMembership.forEach(row -> assertNoted("DELETE FROM " + row.get("table_name"), 1));
        assertNoted("UPDATE team SET name = name", 1);
        assertNoted("UPDATE team_policy SET policy = policy", 1);
        gateway.sql("""
          SELECT attname::text FROM pg_attribute
          WHERE attrelid = 'token'::regclass AND attnum > 0 AND attname NOT IN ('created_at', 'last_used_at')""").forEach(row -> assertNoted("UPDATE token SET %1$s = %1$s".formatted(row.get("attname")), 1));
        assertNoted("UPDATE token SET last_used_at = now()", 0);
    }

    @Test
    void rowTriggersNameTheirKey() {
        UUID member = team.member("bo").id();
        long before = there.version(ChangeTopic.TAG_LINKS, member);

        gateway.sql("INSERT INTO tag_link VALUES (?, ?, 'path', 'repository')", team.id(), member);
        gateway.sql("DELETE FROM tag_link WHERE member_id = ?", member);

        catchUp();
        assertThat(there.version(ChangeTopic.TAG_LINKS, member)).isGreaterThan(before);
        assertThat(gateway.sql("SELECT key FROM change_feed WHERE topic = 'TAG_LINKS'"))
                .containsExactly(Map.of("key", member.toString()), Map.of("key", member.toString()));
    }

    private void assertNoted(String statement, int rows) {
        String count =
                "SELECT (SELECT count(*) FROM access_change) AS old, count(*) AS new FROM change_feed WHERE topic = 'ACCESS' AND tx > ?::xid8";
        Object start =
                gateway.sql("SELECT pg_current_xact_id()::text AS tx").get(0).get("tx");
        long old = (Long) gateway.sql(count, start).get(0).get("old");
        gateway.sql(statement + " WHERE false");
        assertThat(gateway.sql(count, start)).as(statement).containsExactly(Map.of("old", old + rows, "new", (long)
                rows));
    }

    /** Waits until both feeds have read all that has committed. */
    private void catchUp() {
        long key = keys.incrementAndGet();
        var heard = new AtomicLong();
        List.of(here, there)
                .forEach(feed -> feed.listen(ChangeTopic.REMOVALS, id -> heard.addAndGet(id == key ? 1 : 0)));
        gateway.sql("INSERT INTO change_feed (topic, key) VALUES ('REMOVALS', ?)", Long.toString(key));
        await().until(() -> heard.get() == 2);
    }

    private static boolean isTrusted(ChangeFeed feed) {
        long first = feed.version(ChangeTopic.POOLS);
        return feed.version(ChangeTopic.POOLS) == first;
    }
}
