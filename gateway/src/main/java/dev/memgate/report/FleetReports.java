package dev.memgate.report;

import dev.memgate.database.PageRange;
import dev.memgate.database.SqlParameters;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Where a roll-out stands: each person in a team, with each of their machines. Service accounts are left out. */
@Component
@RequiredArgsConstructor
public class FleetReports {
    private static final Duration QUIET_AFTER = Duration.ofDays(7);

    /** A machine whose tokens expired longer ago than this is taken to be gone. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(30);

    /** In the order of a list, which is that of need. */
    public static final List<String> STATES = List.of("notConnected", "stopped", "quiet", "outdated", "connected");

    private static final String FLEET = """
            WITH person AS (
                SELECT m.id, m.name, m.email, m.lapsed, array_agg(t.name ORDER BY t.name) AS teams
                FROM member m JOIN membership s ON s.member_id = m.id JOIN team t ON t.id = s.team_id
                WHERE m.issuer IS NOT NULL AND NOT m.suspended
                GROUP BY m.id
                UNION ALL
                -- Those whose groups in the directory will put them in a team when they first sign in.
                SELECT u.id, u.label, u.keys[1], false, array_agg(DISTINCT t.name)
                FROM scim_resource u JOIN scim_membership s ON s.user_id = u.id JOIN scim_resource g ON g.id = s.group_id
                JOIN role_rule r ON r.kind = 'GROUP' AND r.value = ANY (g.keys) JOIN team t ON t.id = r.team_id
                WHERE u.member_id IS NULL AND u.active
                GROUP BY u.id),
            held AS (
                SELECT k.*, c.hooks_version, k.expires_at > :now AS live,
                       string_to_array(c.hooks_version, '.')::int[] AS version
                FROM token k JOIN membership USING (team_id, member_id) LEFT JOIN token_client c ON c.token_id = k.id
                WHERE k.revoked_at IS NULL AND k.expires_at > :forgotten),
            machine AS (
                SELECT member_id, min(machine) AS machine, bool_or(live) AS live, max(last_used_at) AS last_used_at,
                       coalesce(array_agg(DISTINCT cli) FILTER (WHERE live), array_agg(DISTINCT cli)) AS clis,
                       -- One command updates the hooks of every CLI on a machine, so the newest counts.
                       max(version) FILTER (WHERE live) AS version
                FROM held GROUP BY member_id, lower(machine)),
            fleet AS (
                SELECT p.id AS member_id, p.name AS member, p.email, p.teams, machine, last_used_at,
                       coalesce(clis, '{}') AS clis, array_to_string(version, '.') AS hooks_version,
                       CASE WHEN machine IS NULL THEN 'notConnected'
                            WHEN p.lapsed OR NOT live THEN 'stopped'
                            WHEN last_used_at IS NULL OR last_used_at < :quiet THEN 'quiet'
                            WHEN version < string_to_array(:current, '.')::int[] THEN 'outdated'
                            ELSE 'connected' END AS state
                FROM person p LEFT JOIN machine ON member_id = p.id
                WHERE :team = '' OR :team = ANY (p.teams))
            """;

    /** An item of a reply. The machine is null for a person who has none. Until they sign in, the id is their SCIM user's. */
    public record FleetEntry(
            UUID memberId,
            String member,
            @Nullable String email,
            List<String> teams,
            @Nullable String machine,
            List<String> clis,
            @Nullable Instant lastUsedAt,
            @Nullable String hooksVersion,
            String state) {}

    /** The first of the counts is of people, and the others are of machines. */
    public record FleetSummary(
            String hooksVersion,
            long quietAfterDays,
            long people,
            long notConnected,
            long stopped,
            long quiet,
            long outdated,
            long connected) {}

    private final DatabaseClient database;
    private final HooksVersion hooks;
    private final Clock clock;

    /** Each of the team's name, the state and the folded text matches everything when it is empty. */
    public Flux<FleetEntry> list(String team, String state, String text, PageRange range) {
        return query(team, """
                SELECT * FROM fleet
                WHERE :state IN ('', state)
                  AND (holds_folded(member, :text) OR holds_folded(email, :text) OR holds_folded(machine, :text))
                ORDER BY array_position(:states, state), member, member_id, machine""" + range.sql())
                .bind("state", state)
                .bind("text", text)
                .bind("states", SqlParameters.texts(STATES))
                .mapProperties(FleetEntry.class)
                .all();
    }

    public Mono<FleetSummary> summary(String team) {
        return query(team, """
                SELECT :current AS hooks_version, :days AS quiet_after_days, count(DISTINCT member_id) AS people,
                       count(*) FILTER (WHERE state = 'notConnected') AS not_connected,
                       count(*) FILTER (WHERE state = 'stopped') AS stopped,
                       count(*) FILTER (WHERE state = 'quiet') AS quiet,
                       count(*) FILTER (WHERE state = 'outdated') AS outdated,
                       count(*) FILTER (WHERE state = 'connected') AS connected
                FROM fleet""")
                .bind("days", QUIET_AFTER.toDays())
                .mapProperties(FleetSummary.class)
                .one();
    }

    private DatabaseClient.GenericExecuteSpec query(String team, String select) {
        Instant now = clock.instant();
        return database.sql(FLEET + select)
                .bind("team", team)
                .bind("current", hooks.current())
                .bind("now", now)
                .bind("quiet", now.minus(QUIET_AFTER))
                .bind("forgotten", now.minus(FORGOTTEN_AFTER));
    }
}
