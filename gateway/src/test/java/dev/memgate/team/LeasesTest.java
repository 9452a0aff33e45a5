package dev.memgate.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Admin.TestToken;
import dev.memgate.testing.Gateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** On a database of its own, since any test's change of access ends every lease. */
class LeasesTest {

    private static final Gateway GATEWAY = Gateway.start(Map.of());

    /** Longer than a lease lasts by itself, and much shorter than it can be renewed for. */
    private static final Duration PAST_FRESH = Duration.ofMillis(3500);

    private static final Duration CEILING = Duration.ofSeconds(30);

    private final Leases leases = GATEWAY.bean(Leases.class);
    private final TestTeam team = Admin.of(GATEWAY).team();
    private final TestToken token = team.member("ana").token();

    @AfterAll
    static void stop() {
        GATEWAY.close();
    }

    @Test
    void aLeaseOutlastsATokensUseButNotItsRevocationBySql() {
        Leases.Lease lease = renewed();
        int before = changes();
        GATEWAY.client(token.secret())
                .post("/v4/search", Map.of("q", "anything"))
                .expect(200);
        GATEWAY.sql("UPDATE token SET last_used_at = now()");
        assertThat(changes()).isEqualTo(before);

        GATEWAY.sql("UPDATE token SET revoked_at = now() WHERE id = ?", token.id());

        await().atMost(CEILING).until(() -> !lease.holds());
        await().atMost(CEILING)
                .untilAsserted(() -> GATEWAY.client(token.secret())
                        .post("/v4/search", Map.of("q", "anything"))
                        .expect(401));
    }

    @Test
    void aChangeThatCommitsAfterALaterOneEndsALease() throws SQLException {
        try (Connection slow = GATEWAY.connection()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("UPDATE token SET revoked_at = now()");
            leases.sweep().block();
            Leases.Lease lease = renewed();

            slow.commit();

            // Asked all the time, so that it cannot lapse for want of being confirmed.
            await().atMost(CEILING)
                    .pollInterval(Duration.ofMillis(20))
                    .during(Duration.ofMillis(500))
                    .until(() -> !lease.holds());
        }
    }

    @Test
    void everyTableBehindATokenOrPolicyNotesItsChanges() {
        var behindMembership = GATEWAY.sql("""
                SELECT table_name::text FROM information_schema.view_table_usage
                WHERE view_name IN ('membership', 'held_role') AND table_name <> 'held_role'""");
        assertThat(behindMembership).isNotEmpty();
        behindMembership.forEach(row -> assertNoted("DELETE FROM " + row.get("table_name")));
        assertNoted("UPDATE team SET name = name");
        assertNoted("UPDATE team_policy SET policy = policy");
        GATEWAY.sql("""
                        SELECT attname::text FROM pg_attribute
                        WHERE attrelid = 'token'::regclass AND attnum > 0 AND attname NOT IN ('created_at', 'last_used_at')""").forEach(row -> assertNoted("UPDATE token SET %1$s = %1$s".formatted(row.get("attname"))));
    }

    private void assertNoted(String statement) {
        int before = changes();
        GATEWAY.sql(statement + " WHERE false");
        assertThat(changes()).as(statement).isEqualTo(before + 1);
    }

    private int changes() {
        return GATEWAY.sql("SELECT id FROM access_change").size();
    }

    /** One that holds only because the database has confirmed it. The first may date from before the latest change. */
    private Leases.Lease renewed() {
        for (int attempt = 0; attempt < 10; attempt++) {
            Leases.Lease lease = leases.take();
            long end = System.nanoTime() + PAST_FRESH.toNanos();
            await().atMost(CEILING).until(() -> !lease.holds() || System.nanoTime() - end > 0);
            if (lease.holds()) {
                return lease;
            }
        }
        throw new AssertionError("No lease was renewed");
    }
}
