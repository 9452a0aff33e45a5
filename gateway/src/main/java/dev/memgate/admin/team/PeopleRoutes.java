package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.SIGNED_IN;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.scim.ScimSettings;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.report.TeamDirectory;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.LastRoleHolders;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** People across all teams: who is asking, organisation roles, and suspension. */
@RestController
@RequiredArgsConstructor
class PeopleRoutes {

    private record Me(
            @JsonUnwrapped Object who,
            List<String> organisationRoles,
            List<TeamRole> teams,
            List<TeamDirectory.Namesake> namesakes) {}

    private record AdminToken(String kind) {}

    private record SignedIn(
            UUID id,
            String kind,
            String name,
            @Nullable String email,
            boolean suspended,
            boolean signsInByLink,
            @Nullable String csrfToken) {}

    private record TeamRole(@JsonUnwrapped Team team, String role) {}

    private final TeamDirectory directory;
    private final Members members;
    private final Roles roles;
    private final LastRoleHolders lastHolders;
    private final BrowserSessions sessions;
    private final ScimSettings scim;

    @GetMapping(name = "account.get", path = "/api/me")
    @Allowed(SIGNED_IN)
    Mono<Void> me(ApiCall call) {
        Member person = call.requester().person();
        HeldRoles heldRoles = call.requester().rights();
        String csrf = person == null ? null : sessions.csrfToken(call.exchange());
        Object who = person == null
                ? new AdminToken("adminToken")
                : new SignedIn(
                        person.id(),
                        "person",
                        person.name(),
                        person.email(),
                        person.suspended(),
                        person.signsInByLink(),
                        csrf);
        List<String> organisationRoles =
                heldRoles.organisationRoles().stream().map(NameRules::of).toList();
        List<TeamRole> teams = heldRoles.memberships().stream()
                .map(held -> new TeamRole(held.team(), NameRules.of(held.role())))
                .toList();
        Flux<TeamDirectory.Namesake> namesakes =
                person == null ? Flux.empty() : directory.namesakes(call.is(ADMIN) || call.is(AUDITOR), heldRoles);
        return namesakes.collectList().flatMap(found -> call.reply(new Me(who, organisationRoles, teams, found)));
    }

    @GetMapping(name = "person.list", path = "/api/people")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(call, "people", range -> directory.people(PageRequest.text(call.query()), range));
    }

    @PutMapping(name = "person.roles", path = "/api/people/{id}/roles")
    @Allowed(ADMIN)
    Mono<Void> putRoles(ApiCall call) {
        return call.body()
                .map(PeopleRoutes::organisationRoles)
                .flatMap(given -> call.change(
                        keepingAnAdmin(
                                call,
                                person(call).delayUntil(person -> roles.setOrganisationRoles(person.id(), given))),
                        person -> describe(person)
                                .with("roles", given.stream().map(NameRules::of).toList())))
                .flatMap(person -> directory.person(person.id()))
                .flatMap(call::reply);
    }

    @PutMapping(name = "person.suspend", path = "/api/people/{id}/suspension")
    @Allowed(ADMIN)
    Mono<Void> suspend(ApiCall call) {
        Mono<Member> suspension = person(call)
                .delayUntil(person -> members.setSuspended(person.id(), true))
                .delayUntil(person -> sessions.endAll(person.id()));
        return call.change(keepingAnAdmin(call, suspension), PeopleRoutes::describe)
                .then(call.noContent());
    }

    @DeleteMapping(name = "person.reinstate", path = "/api/people/{id}/suspension")
    @Allowed(ADMIN)
    Mono<Void> reinstate(ApiCall call) {
        Mono<Member> reinstatement = person(call)
                .filter(person -> !(person.deactivated() && scim.isOn()))
                .switchIfEmpty(Mono.error(Problem.of(
                        CallError.CONFLICT, "The directory has deactivated that person. Activate them there first.")))
                .delayUntil(person -> members.setSuspended(person.id(), false));
        return call.change(reinstatement, PeopleRoutes::describe).then(call.noContent());
    }

    /** The admin token can always make another admin, so it may take the last one away. */
    private <T> Mono<T> keepingAnAdmin(ApiCall call, Mono<T> change) {
        return call.requester().person() == null ? change : lastHolders.keepingAnAdmin(change);
    }

    private Mono<Member> person(ApiCall call) {
        return members.find(call.id("person"))
                .filter(found -> found.isPerson() && !found.isErased())
                .switchIfEmpty(Mono.error(ApiCall.notFound("person")));
    }

    private static AuditedChange describe(Member person) {
        return AuditedChange.of(person.id()).with("member", person.name());
    }

    private static Set<OrganisationRole> organisationRoles(JsonFields body) {
        if (!body.only("roles").has("roles")) {
            throw Problem.invalid("roles", "is required");
        }
        var given = EnumSet.noneOf(OrganisationRole.class);
        for (String name : body.texts("roles", OrganisationRole.values().length, NameRules.MAX_LABEL_LENGTH)) {
            given.add(Arrays.stream(OrganisationRole.values())
                    .filter(role -> NameRules.of(role).equals(NameRules.fold(name)))
                    .findFirst()
                    .orElseThrow(() -> Problem.invalid("roles", "may hold only admin and auditor")));
        }
        return given;
    }
}
