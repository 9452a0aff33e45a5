package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.ci.JobRules;
import dev.memgate.team.Roles;
import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Which CI jobs may act as a team's service accounts. */
@RestController
@RequiredArgsConstructor
class JobRuleRoutes {
    private final JobRules rules;
    private final Roles roles;

    @GetMapping(name = "job_rule.list", path = "/api/teams/{team}/job-rules")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(call, "rules", range -> rules.of(call.team(), range));
    }

    @PostMapping(name = "job_rule.add", path = "/api/teams/{team}/service-accounts/{name}/job-rules")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> add(ApiCall call) {
        return roles.findServiceAccount(call.team(), call.path("name"))
                .switchIfEmpty(Mono.error(ApiCall.notFound("service account")))
                .flatMap(account -> call.body()
                        .flatMap(body -> call.change(
                                rules.add(account, body, call.requester().personId()), JobRuleRoutes::describe)))
                .flatMap(call::reply);
    }

    @DeleteMapping(name = "job_rule.remove", path = "/api/teams/{team}/job-rules/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> remove(ApiCall call) {
        var removal = rules.delete(call.team(), call.id("rule")).switchIfEmpty(Mono.error(ApiCall.notFound("rule")));
        return call.change(removal, JobRuleRoutes::describe).then(call.noContent());
    }

    private static AuditedChange describe(JobRules.JobRule rule) {
        return AuditedChange.of(rule.id())
                .with("member", rule.serviceAccount())
                .with("platform", rule.platformName())
                .with("repositoryId", rule.repositoryId())
                .with("ref", Objects.toString(rule.ref(), "any"))
                .with("access", rule.access());
    }
}
