package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenSettings;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.input.JsonFields;
import dev.memgate.report.CallTally;
import dev.memgate.report.TokenClients;
import dev.memgate.team.Member;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Tokens. Only a service account's is issued here: a person's needs that person's consent, in their own browser. */
@RestController
@RequiredArgsConstructor
class TokenRoutes {

    private record NewToken(UUID id, String token, Instant expiresAt) {}

    private final Tokens tokens;
    private final TokenSettings settings;
    private final Roles roles;
    private final TokenClients tokenClients;
    private final CallTally tally;

    @GetMapping(name = "token.list", path = "/api/teams/{team}/tokens")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return listOf(call, Mono.just(call.team().id()));
    }

    @GetMapping(name = "token.list", path = "/api/me/tokens")
    @Allowed(SIGNED_IN)
    Mono<Void> mine(ApiCall call) {
        return listOf(call, Mono.justOrEmpty(call.requester().person()).map(Member::id));
    }

    private Mono<Void> listOf(ApiCall call, Mono<UUID> holder) {
        JsonFields query = PageRequest.only(call.query(), "q", "active", "sourceMismatch");
        var filter = new TokenClients.TokenFilter(
                PageRequest.text(query), query.flag("active", false), query.flag("sourceMismatch", false));
        return PageRequest.reply(
                call,
                "tokens",
                range -> tally.settle().then(holder).flatMapMany(id -> tokenClients.heldBy(id, filter, range)));
    }

    @PostMapping(name = "token.issue", path = "/api/teams/{team}/service-accounts/{name}/tokens")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> issue(ApiCall call) {
        return roles.findServiceAccount(call.team(), call.path("name"))
                .switchIfEmpty(Mono.error(ApiCall.notFound("service account")))
                .flatMap(account -> call.body()
                        .flatMap(body -> issue(call, account, body.only("cli", "machine", "access", "expiresIn"))))
                .flatMap(issued -> call.reply(new NewToken(issued.id(), issued.secret(), issued.expiresAt())));
    }

    private Mono<Token.Issued> issue(ApiCall call, Membership account, JsonFields body) {
        String cli = NameRules.label(body, "cli");
        String machine = NameRules.label(body, "machine");
        Duration lifetime = TokenTerms.readLifetime(body, settings.lifetime());
        TokenTerms usual = TokenTerms.of(cli, machine)
                .withRecallOnly(TokenTerms.readRecallOnly(body, false))
                .withIssuerId(call.requester().personId());
        return call.change(
                tokens.issue(account, lifetime == null ? usual : usual.endingAfter(lifetime)),
                issued -> describe(issued.id(), account.member().name(), cli, machine)
                        .with("access", TokenTerms.access(usual.recallOnly()))
                        .with("expiresAt", issued.expiresAt()));
    }

    @DeleteMapping(name = "token.revoke", path = "/api/tokens/{id}")
    @Allowed(SIGNED_IN)
    Mono<Void> revoke(ApiCall call) {
        Member person = call.requester().person();
        Mono<Token> revocation = tokens.find(call.id("token"))
                .filter(token -> call.manages(token.team().id())
                        || (person != null && person.id().equals(token.memberId())))
                .switchIfEmpty(Mono.error(ApiCall.notFound("token")))
                .delayUntil(token -> tokens.revoke(token.id()));
        Mono<AuditedChange> change =
                revocation.map(token -> describe(token.id(), token.memberName(), token.cli(), token.machine())
                        .in(token.team()));
        return call.change(change, described -> described).then(call.noContent());
    }

    private static AuditedChange describe(UUID tokenId, String holder, String cli, String machine) {
        return AuditedChange.of(tokenId).with("member", holder).with("cli", cli).with("machine", machine);
    }
}
