package dev.memgate.admin.incident;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.Investigator;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.audit.StatedReason;
import dev.memgate.guard.LeakedValue;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.SweepRecords;
import dev.memgate.incident.SweepRunner;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Starting a sweep for a leaked value, and following it. */
@RestController
@RequiredArgsConstructor
class SweepRoutes {

    record Report(
            @JsonUnwrapped SweepRecords.Sweep sweep,
            @Nullable List<String> found,
            @Nullable List<String> unread,
            List<DocumentDossiers.Listed> documents) {}

    private final SweepRunner sweeper;
    private final SweepRecords sweeps;
    private final DocumentDossiers dossiers;

    @PostMapping(name = "sweep.start", path = "/api/teams/{team}/sweeps")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> start(ApiCall call) {
        Investigator by = Investigators.of(call);
        return call.body()
                .flatMap(body -> {
                    LeakedValue value = LeakedValue.read(body.only("value", "includePrivate", "reason"));
                    StatedReason reason = StatedReason.read(body);
                    if (value.isIn(reason.text())) {
                        throw Problem.invalid("reason", "is kept, so it must not hold the value");
                    }
                    boolean includePrivate = body.flag("includePrivate", false);
                    if (includePrivate && !call.is(ADMIN)) {
                        throw Problem.of(CallError.FORBIDDEN, "Only an admin may sweep private pools.");
                    }
                    return sweeper.start(by, value, includePrivate, reason);
                })
                .flatMap(sweep -> report(call, sweep))
                .flatMap(call::reply);
    }

    @GetMapping(name = "sweep.get", path = "/api/sweeps/{id}")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> get(ApiCall call) {
        return Investigators.visible(call, sweeps.find(call.id("sweep")), SweepRecords.Sweep::teamId, "sweep")
                .flatMap(sweep -> report(call, sweep))
                .flatMap(call::reply);
    }

    @GetMapping(name = "sweep.list", path = "/api/teams/{team}/sweeps")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(
                call, "sweeps", range -> sweeps.ofTeam(call.team().id(), range));
    }

    /** What was found in private pools says something of their text, so it is for admins alone. */
    private Mono<Report> report(ApiCall call, SweepRecords.Sweep sweep) {
        return sweep.includePrivate() && !call.is(ADMIN)
                ? Mono.just(new Report(sweep, null, null, List.of()))
                : dossiers.list(Stream.concat(sweep.found().stream(), sweep.unread().stream())
                                .toList())
                        .map(listed -> new Report(sweep, sweep.found(), sweep.unread(), listed));
    }
}
