package dev.memgate.identity.connect;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.identity.browser.BrowserReply;
import dev.memgate.identity.browser.BrowserRequest;
import dev.memgate.identity.browser.SignInEntrance;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The consent that every flow ends in: a person agrees to a token for one CLI, machine and team. */
@Component
@RequiredArgsConstructor
public class TokenConsents {

    private final Roles roles;
    private final Tokens tokens;
    private final SignInEntrance entrance;
    private final AuditLog audit;

    /** The label for a plugin's {@code client} parameter: {@code claude_code} becomes {@code claude-code}. */
    public static String cli(String client) {
        String cli = NameRules.tidy(client).toLowerCase(Locale.ROOT).replace('_', '-');
        return cli.isEmpty() ? "unknown" : cli;
    }

    /** The page for somebody with teams to choose from; anybody else is told whom to ask. */
    public Mono<BrowserReply> ifInATeam(Member person, Function<List<Map<String, Object>>, Mono<BrowserReply>> page) {
        return roles.of(person.id())
                .flatMap(heldRoles -> heldRoles.memberships().isEmpty()
                        ? Mono.just(entrance.noTeam(person))
                        : choices(person, heldRoles).flatMap(page));
    }

    /** The team of the person's latest token is the one selected. */
    private Mono<List<Map<String, Object>>> choices(Member person, HeldRoles heldRoles) {
        return tokens.ofMember(person.id())
                .map(Token::team)
                .filter(team -> heldRoles.roleIn(team.id()) != null)
                .next()
                .defaultIfEmpty(heldRoles.memberships().get(0).team())
                .map(selected -> heldRoles.memberships().stream()
                        .map(held -> Map.<String, Object>of(
                                "name", held.team().name(),
                                "role", NameRules.of(held.role()),
                                "selected", held.team().equals(selected)))
                        .toList());
    }

    /** The visitor's own place in the team that the form names. Nothing in a request can name another person. */
    public Mono<Membership> chosen(BrowserRequest visit) {
        return membership(visit.person().id(), team -> team.name().equals(visit.code("team")))
                .switchIfEmpty(Mono.error(Problem.of(CallError.FORBIDDEN, "You are not in that team.")));
    }

    public Mono<Membership> membership(UUID memberId, Predicate<Team> team) {
        return roles.of(memberId)
                .flatMapIterable(HeldRoles::memberships)
                .filter(held -> team.test(held.team()) && held.member().isActive())
                .singleOrEmpty();
    }

    /** Issues the token in place of any that the person held for the same CLI, OAuth client and machine. Needs a transaction. */
    public Mono<Token.Issued> issue(RequestOrigin origin, Membership holder, TokenTerms terms) {
        String cli = terms.cli();
        String machine = terms.machine();
        return tokens.ofMember(holder.member().id())
                .filter(old -> old.revokedAt() == null
                        && old.team().equals(holder.team())
                        && old.cli().equals(cli)
                        && Objects.equals(old.client(), terms.client())
                        && old.machine().equalsIgnoreCase(machine))
                .collectList()
                .flatMapIterable(replaced -> replaced)
                .concatMap(old ->
                        tokens.revoke(old.id()).then(record(origin, "token.revoke", holder, old.id(), cli, machine)))
                .then(tokens.issue(holder, terms))
                .delayUntil(issued -> record(origin, "token.issue", holder, issued.id(), cli, machine));
    }

    private Mono<Void> record(
            RequestOrigin origin, String action, Membership holder, UUID tokenId, String cli, String machine) {
        AuditActor actor = TeamActors.of(holder.team(), holder.member());
        var details = Map.of("member", holder.member().name(), "cli", cli, "machine", machine);
        return audit.recordInTransaction(
                AuditEvent.of(origin, actor, action, AuditEvent.OK, List.of(tokenId.toString()), details));
    }
}
