package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.identity.ci.JobRules;
import dev.memgate.report.TokenClients;
import dev.memgate.team.LastRoleHolders;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.Team;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** What a leaver leaves behind: ways in that outlive their own access, and teams with nobody to run them. */
@RestController
@RequiredArgsConstructor
class HandoverRoutes {
    private record Handover(List<TokenClients.ListedToken> tokens, List<JobRules.JobRule> jobRules, List<Team> teams) {}

    private final Members members;
    private final TokenClients tokens;
    private final JobRules rules;
    private final LastRoleHolders lastHolders;

    @GetMapping(name = "handover.get", path = "/api/people/{id}/handover")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> get(ApiCall call) {
        call.query().only();
        UUID id = call.id("person");
        return members.find(id)
                .filter(Member::isPerson)
                .switchIfEmpty(Mono.error(ApiCall.notFound("person")))
                .then(Mono.zip(
                        tokens.issuedBy(id).collectList(),
                        rules.madeBy(id).collectList(),
                        lastHolders.ownedOnlyBy(id).collectList()))
                .flatMap(left -> call.reply(new Handover(left.getT1(), left.getT2(), left.getT3())));
    }
}
