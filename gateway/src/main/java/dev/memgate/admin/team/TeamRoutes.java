package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.admin.setup.ManagedTeams;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyAuthor;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PolicyHistory;
import dev.memgate.pool.StoreNames;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.report.TeamDirectory;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.util.List;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Teams and their policies. */
@RestController
@RequiredArgsConstructor
class TeamRoutes {

    private static final String IF_VERSION = "ifPolicyVersion";

    private record Saved(Team team, TeamPolicy policy) {}

    private record ListedTeam(@JsonUnwrapped Team team, boolean managedByTeamsFile) {}

    private record TeamWithPolicy(@JsonUnwrapped ListedTeam team, long policyVersion, JsonNode policy) {}

    private final Teams teams;
    private final TeamDirectory directory;
    private final Policies policies;
    private final StoreNames stores;
    private final PolicyHistory history;
    private final ManagedTeams managed;

    @GetMapping(name = "team.list", path = "/api/teams")
    @Allowed(SIGNED_IN)
    Mono<Void> list(ApiCall call) {
        boolean all = call.is(ADMIN) || call.is(AUDITOR);
        return PageRequest.reply(
                call,
                "teams",
                range -> directory.teams(all, call.requester().rights(), range).map(this::view));
    }

    @GetMapping(name = "team.get", path = "/api/teams/{team}")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> get(ApiCall call) {
        return policies.stored(call.team().id()).flatMap(policy -> call.reply(view(call.team(), policy)));
    }

    @PutMapping(name = "team.put", path = "/api/teams/{team}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> put(ApiCall call) {
        String name = NameRules.handle(call.path("team"), "team");
        return call.body().flatMap(body -> {
            Policy policy = PolicyFormat.read(body.only("policy", IF_VERSION).object("policy"), stores.names());
            return save(call, name, team -> requireVersion(team, body).thenReturn(policy));
        });
    }

    /** Keeps an editor from undoing a change that they have not seen, and a new team from resetting a namesake. */
    private Mono<Void> requireVersion(Team team, JsonFields body) {
        if (!body.has(IF_VERSION)) {
            return Mono.empty();
        }
        int expected = body.integer(IF_VERSION, 0, Integer.MAX_VALUE, 0);
        String refusal = expected == 0
                ? "A team of that name already exists."
                : "The policy has changed since version %d was read. Load it again.".formatted(expected);
        return policies.stored(team.id())
                .filter(stored -> stored.version() != expected)
                .flatMap(other -> Mono.error(Problem.of(CallError.CONFLICT, refusal)));
    }

    @PostMapping(name = "team.put", path = "/api/teams/{team}/pins")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> pin(ApiCall call) {
        return call.body().flatMap(body -> {
            String tag =
                    body.only("tag", "pool").text("tag", TagKind.MAX_TAG_LENGTH).strip();
            String pool = NameRules.handle(body.text("pool", NameRules.MAX_LABEL_LENGTH), "pool");
            Mono<Policy> pinned =
                    policies.stored(call.team().id()).map(old -> PolicyFormat.withPin(old.policy(), pool, tag));
            return save(call, call.team().name(), team -> pinned);
        });
    }

    /** The team is locked before its new policy is worked out, so that two pins made at once both hold. */
    private Mono<Void> save(ApiCall call, String name, Function<Team, Mono<Policy>> newPolicy) {
        managed.refuseChange(name);
        Mono<Saved> saving = teams.ensure(name)
                .flatMap(team -> newPolicy
                        .apply(team)
                        .flatMap(policy -> policies.put(
                                team.id(), policy, call.is(ADMIN) ? PolicyAuthor.ADMIN : PolicyAuthor.OWNER))
                        .delayUntil(stored -> history.keepCurrent(
                                team.id(), call.requester().actor(team).member()))
                        .map(stored -> new Saved(team, stored)));
        return call.change(
                        saving,
                        saved -> new AuditedChange(saved.team(), List.of(), PolicyFormat.summary(saved.policy())))
                .flatMap(saved -> call.reply(view(saved.team(), saved.policy())));
    }

    private ListedTeam view(Team team) {
        return new ListedTeam(team, managed.contains(team.name()));
    }

    private TeamWithPolicy view(Team team, TeamPolicy stored) {
        return new TeamWithPolicy(view(team), stored.version(), PolicyFormat.write(stored.policy()));
    }
}
