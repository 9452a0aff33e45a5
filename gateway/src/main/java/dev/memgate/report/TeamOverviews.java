package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.pool.Policies;
import dev.memgate.report.DeliveryReports.Backlog;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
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

/** The state of some teams at a glance, and what needs somebody's attention. */
@Component
@RequiredArgsConstructor
public class TeamOverviews {

    private static final Duration OLD_BACKLOG = Duration.ofMinutes(5);
    private static final Duration RECENT_MISMATCH = Duration.ofDays(7);
    private static final Duration EXPIRING_SOON = Duration.ofDays(14);
    private static final int LOW_BUDGET_PERCENT = 80;

    public record Overview(
            String range,
            int stepSeconds,
            @JsonUnwrapped CallCounts.Chart chart,
            List<UpstreamStates.Upstream> upstreams,
            Backlog outbox,
            List<Attention> attention,
            Setup setup) {}

    public record Attention(
            String kind, @Nullable String team, @Nullable String upstream, long count) {}

    /** The steps to a first agent, each true once any of the teams has taken it. */
    public record Setup(boolean team, boolean member, boolean token, boolean agentConnected, boolean memorySaved) {}

    private record TokenAlerts(String name, long mismatched, long expiring) {}

    private final CallCounts calls;
    private final DeliveryReports deliveries;
    private final UpstreamStates upstreams;
    private final TagReports tags;
    private final Policies policies;
    private final DatabaseClient database;
    private final Clock clock;

    public Mono<Overview> of(List<Team> teams, ChartRange range) {
        Instant now = clock.instant();
        UUID[] ids = teams.stream().map(Team::id).toArray(UUID[]::new);
        List<UpstreamStates.Upstream> states = upstreams.all();
        return deliveries.backlogs(teams).flatMap(backlogs -> {
            Flux<Attention> ofUpstreams = Flux.fromIterable(states).concatMap(TeamOverviews::ofUpstream);
            Flux<Attention> ofBacklogs = Flux.fromIterable(teams)
                    .concatMap(team -> ofBacklog(team, backlogs.getOrDefault(team.id(), Backlog.EMPTY), now));
            Flux<Attention> ofTags = Flux.fromIterable(teams).flatMapSequential(this::ofTags, 2);
            Mono<List<Attention>> attention = Flux.concat(ofUpstreams, ofBacklogs, ofTokens(ids, now), ofTags)
                    .filter(item -> item.count() > 0)
                    .collectList();
            Backlog outbox = backlogs.values().stream().reduce(Backlog.EMPTY, Backlog::plus);
            String name = NameRules.of(range);
            return Mono.zip(calls.chart(teams, range, now), attention, setup(ids))
                    .map(got -> new Overview(
                            name, range.stepSeconds(), got.getT1(), states, outbox, got.getT2(), got.getT3()));
        });
    }

    private static Flux<Attention> ofUpstream(UpstreamStates.Upstream upstream) {
        boolean low = upstream.budgetUsed() * 100 >= upstream.budgetPerMinute() * LOW_BUDGET_PERCENT;
        return Flux.just(
                new Attention(
                        "upstream_failing",
                        null,
                        upstream.name(),
                        upstream.failing().size()),
                new Attention("breaker_open", null, upstream.name(), upstream.isCutOff() ? 1 : 0),
                new Attention("budget_low", null, upstream.name(), low ? upstream.budgetUsed() : 0));
    }

    private static Flux<Attention> ofBacklog(Team team, Backlog backlog, Instant now) {
        Instant oldest = backlog.oldestQueuedAt();
        boolean old = oldest != null && oldest.isBefore(now.minus(OLD_BACKLOG));
        return Flux.just(
                new Attention("dead_letters", team.name(), null, backlog.deadLetters()),
                new Attention("backlog_old", team.name(), null, old ? backlog.queued() : 0));
    }

    private Flux<Attention> ofTokens(UUID[] teams, Instant now) {
        return database.sql("""
                        SELECT t.name, count(*) FILTER (WHERE c.last_mismatch_at > :recent) AS mismatched,
                               count(*) FILTER (WHERE k.expires_at < :soon AND k.last_used_at > :recent) AS expiring
                        FROM token k JOIN team t ON t.id = k.team_id LEFT JOIN token_client c ON c.token_id = k.id
                        WHERE k.team_id = ANY(:teams) AND k.revoked_at IS NULL AND k.expires_at > :now
                        GROUP BY t.name ORDER BY t.name""")
                .bind("teams", teams)
                .bind("now", now)
                .bind("recent", now.minus(RECENT_MISMATCH))
                .bind("soon", now.plus(EXPIRING_SOON))
                .mapProperties(TokenAlerts.class)
                .all()
                .concatMapIterable(team -> List.of(
                        new Attention("source_mismatches", team.name(), null, team.mismatched()),
                        new Attention("tokens_expiring", team.name(), null, team.expiring())));
    }

    private Mono<Attention> ofTags(Team team) {
        return policies.of(team.id())
                .flatMap(policy -> tags.unpinned(team, policy.policy()).count())
                .map(count -> new Attention("unpinned_tags", team.name(), null, count));
    }

    private Mono<Setup> setup(UUID[] teams) {
        return database.sql("""
                        SELECT cardinality(:teams) > 0 AS team,
                               EXISTS (SELECT FROM held_role WHERE team_id = ANY(:teams)) AS member,
                               EXISTS (SELECT FROM token WHERE team_id = ANY(:teams)) AS token,
                               EXISTS (SELECT FROM token k JOIN token_client c ON c.token_id = k.id
                                       WHERE k.team_id = ANY(:teams)) AS agent_connected,
                               EXISTS (SELECT FROM side WHERE team_id = ANY(:teams)) AS memory_saved""").bind("teams", teams).mapProperties(Setup.class).one();
    }
}
