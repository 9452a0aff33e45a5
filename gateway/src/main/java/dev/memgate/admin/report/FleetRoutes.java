package dev.memgate.admin.report;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.JsonFields;
import dev.memgate.report.CallTally;
import dev.memgate.report.FleetReports;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Who has not connected, and which machines need a visit. A person's machines span teams, so no owner sees this. */
@RestController
@RequiredArgsConstructor
class FleetRoutes {
    private static final Map<String, String> STATES =
            FleetReports.STATES.stream().collect(Collectors.toMap(state -> state, state -> state));

    private final FleetReports fleet;
    private final CallTally tally;
    private final Teams teams;

    @GetMapping(name = "fleet.list", path = "/api/fleet")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> list(ApiCall call) {
        JsonFields query = call.query();
        PageRequest paging = PageRequest.of(query, "team", "state", "q");
        String state = query.choice("state", STATES, "");
        return team(query)
                .flatMap(team -> paging.page("fleet", fleet.list(team, state, PageRequest.text(query), paging.range())))
                .flatMap(call::reply);
    }

    @GetMapping(name = "fleet.get", path = "/api/fleet/summary")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> summary(ApiCall call) {
        return team(call.query().only("team")).flatMap(fleet::summary).flatMap(call::reply);
    }

    /** The name of the team that is asked for, or an empty one for all, once the latest calls have been counted. */
    private Mono<String> team(JsonFields query) {
        String name = query.optionalText("team", NameRules.MAX_LABEL_LENGTH);
        Mono<String> team = name == null
                ? Mono.just("")
                : teams.named(name).map(Team::name).switchIfEmpty(Mono.error(ApiCall.notFound("team")));
        return tally.settle().then(team);
    }
}
