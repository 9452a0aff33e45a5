package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.Tokens;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.report.TeamDirectory;
import dev.memgate.team.LastRoleHolders;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Role;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Who is in a team, and in which role. */
@RestController
@RequiredArgsConstructor
class MemberRoutes {

    private final Members members;
    private final Roles roles;
    private final LastRoleHolders lastHolders;
    private final Tokens tokens;
    private final TeamDirectory directory;

    @GetMapping(name = "member.list", path = "/api/teams/{team}/members")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> list(ApiCall call) {
        String text = PageRequest.text(call.query());
        return PageRequest.reply(call, "members", range -> directory.members(call.team(), text, range));
    }

    @PutMapping(name = "member.put", path = "/api/teams/{team}/service-accounts/{name}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> putServiceAccount(ApiCall call) {
        Team team = call.team();
        String name = NameRules.handle(call.path("name"), "name");
        Mono<Member> account = members.currentOrNewServiceAccount(team, name);
        Mono<Member> newAccount = account.delayUntil(found -> roles.find(team, found.id())
                .flatMap(held -> Mono.error(Problem.of(
                        CallError.CONFLICT, "The team already has a service account called %s.".formatted(name)))));
        return call.body()
                .flatMap(body -> grant(
                        call,
                        Role.read(body.only("role", "ifAbsent")),
                        body.flag("ifAbsent", false) ? newAccount : account));
    }

    @PutMapping(name = "member.put", path = "/api/teams/{team}/members/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> put(ApiCall call) {
        UUID id = call.id("member");
        // An owner invites instead, so that nobody finds themselves in a stranger's team unasked.
        Mono<Member> newcomer =
                members.find(id).filter(found -> found.isPerson() && !found.isErased() && call.is(ADMIN));
        Mono<Member> member =
                roles.find(call.team(), id).map(Membership::member).switchIfEmpty(newcomer);
        Mono<Member> known = member.switchIfEmpty(Mono.error(ApiCall.notFound("member")));
        return call.body().flatMap(body -> grant(call, Role.read(body.only("role")), known));
    }

    private Mono<Void> grant(ApiCall call, Role role, Mono<Member> member) {
        Mono<Membership> grant =
                member.flatMap(found -> keepingAnOwner(call, found.id(), grant(call.team(), found, role)));
        return call.change(grant, MemberRoutes::describe).flatMap(held -> call.reply(view(held)));
    }

    /** Only an admin who acts on somebody else may leave a team with no owner, as when its last one has left the company. */
    private <T> Mono<T> keepingAnOwner(ApiCall call, UUID memberId, Mono<T> change) {
        return call.is(ADMIN) && !memberId.equals(call.requester().personId())
                ? change
                : lastHolders.keepingAnOwner(call.team(), change);
    }

    private Mono<Membership> grant(Team team, Member member, Role role) {
        return roles.grant(team, member.id(), role)
                .flatMap(held -> held.role() == role ? Mono.just(held) : Mono.error(heldByRule(held)));
    }

    private static AuditedChange describe(Membership held) {
        Member member = held.member();
        return AuditedChange.of(member.id()).with("member", member.name()).with("role", NameRules.of(held.role()));
    }

    @DeleteMapping(name = "member.remove", path = "/api/teams/{team}/members/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> remove(ApiCall call) {
        Team team = call.team();
        UUID id = call.id("member");
        Mono<AuditedChange> removal = roles.find(team, id)
                .switchIfEmpty(Mono.error(ApiCall.notFound("member")))
                .delayUntil(held -> held.byRule() ? Mono.error(heldByRule(held)) : roles.withdraw(team, id))
                .flatMap(held -> tokens.revokeAll(team.id(), id).map(revoked -> removal(held.member(), revoked)));
        return call.change(keepingAnOwner(call, id, removal), change -> change).then(call.noContent());
    }

    private static AuditedChange removal(Member member, List<UUID> revoked) {
        Object[] ids = Stream.concat(Stream.of(member.id()), revoked.stream()).toArray();
        return AuditedChange.of(ids).with("member", member.name()).with("tokensRevoked", revoked.size());
    }

    private static TeamDirectory.TeamMember view(Membership held) {
        Member member = held.member();
        String kind = member.isPerson() ? "person" : "serviceAccount";
        String role = NameRules.of(held.role());
        return new TeamDirectory.TeamMember(
                member.id(), kind, member.name(), member.email(), member.suspended(), role, held.byRule());
    }

    private static Problem heldByRule(Membership held) {
        return Problem.of(
                CallError.CONFLICT,
                "The teams file gives that member a role in %s, by name or through a provider group. Change it there;"
                                .formatted(held.team().name())
                        + " to stop them at once, revoke their tokens or have an admin suspend them.");
    }
}
