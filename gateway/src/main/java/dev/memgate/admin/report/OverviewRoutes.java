package dev.memgate.admin.report;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.admin.TimeFields;
import dev.memgate.input.JsonFields;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.report.CallTally;
import dev.memgate.report.ChartRange;
import dev.memgate.report.DeliveryReports;
import dev.memgate.report.MachineReports;
import dev.memgate.report.TeamOverviews;
import dev.memgate.report.UpstreamStates;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How the gateway is doing: activity, the machines that write, and what is on its way to a store. */
@RestController
@RequiredArgsConstructor
class OverviewRoutes {

    private static final Duration MACHINES_SINCE = Duration.ofDays(30);
    private static final Duration RECEIPTS_SINCE = Duration.ofDays(7);

    /** The upstreams' states say why changes wait. */
    private record OutboxState(
            @JsonUnwrapped DeliveryReports.Backlog backlog, List<UpstreamStates.Upstream> upstreams) {}

    private final UpstreamStates upstreams;
    private final TeamOverviews overviews;
    private final MachineReports machines;
    private final DeliveryReports deliveries;
    private final CallTally tally;
    private final Teams teams;
    private final Clock clock;

    @GetMapping(name = "overview.get", path = "/api/overview")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> overview(ApiCall call) {
        JsonFields query = call.query().only("team", "range");
        ChartRange range = query.choice("range", ChartRange.DAY);
        String name = query.optionalText("team", NameRules.MAX_LABEL_LENGTH);
        Flux<Team> overseen = (name == null ? teams.all() : teams.named(name).flux())
                .filter(team -> call.is(AUDITOR) || call.manages(team.id()));
        return tally.settle()
                .then(overseen.collectList())
                .flatMap(found -> found.isEmpty() && name != null
                        ? Mono.error(ApiCall.notFound("team"))
                        : overviews.of(found, range))
                .flatMap(call::reply);
    }

    @GetMapping(name = "machine.list", path = "/api/teams/{team}/machines")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> machines(ApiCall call) {
        JsonFields query = call.query();
        PageRequest paging = PageRequest.of(query, "q", "since");
        Instant since = requireNonNullElse(
                TimeFields.read(query, "since"), clock.instant().minus(MACHINES_SINCE));
        return paging.page("machines", machines.of(call.team(), PageRequest.text(query), since, paging.range()))
                .flatMap(call::reply);
    }

    @GetMapping(name = "outbox.get", path = "/api/teams/{team}/outbox")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> outbox(ApiCall call) {
        Team team = call.team();
        return deliveries
                .backlogs(List.of(team))
                .flatMap(found -> call.reply(new OutboxState(
                        found.getOrDefault(team.id(), DeliveryReports.Backlog.EMPTY), upstreams.all())));
    }

    /** New receipts arrive while somebody pages, so the cursor is a part's id and not an offset. */
    @GetMapping(name = "receipt.list", path = "/api/teams/{team}/receipts")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> receipts(ApiCall call) {
        JsonFields query = PageRequest.only(call.query(), "state");
        PartState state = query.has("state") ? query.choice("state", PartState.ACCEPTED) : null;
        String cursor = query.optionalText("cursor", 100);
        if (cursor != null && PartEntry.documentOf(cursor) == null) {
            throw PageRequest.badCursor();
        }
        int limit = PageRequest.limit(query, PageRequest.DEFAULT_LIMIT);
        var receipts =
                deliveries.receipts(call.team(), state, clock.instant().minus(RECEIPTS_SINCE), cursor, limit + 1);
        return PageRequest.page("receipts", receipts, limit, DeliveryReports.Receipt::id)
                .flatMap(call::reply);
    }
}
