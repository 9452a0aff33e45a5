package dev.memgate.identity.connect;

import dev.memgate.audit.AuditLog;
import dev.memgate.identity.browser.BrowserReply;
import dev.memgate.identity.browser.BrowserRequest;
import dev.memgate.identity.browser.PageServer;
import dev.memgate.identity.browser.SignInEntrance;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The person's side of the device flow: type the code, see what it is for, and approve or deny it. */
@RestController
@RequiredArgsConstructor
class DevicePages {

    static final String PATH = "/auth/device";

    private static final String CODE = "user_code";

    private final PageServer pages;
    private final SignInEntrance entrance;
    private final TokenConsents consents;
    private final DeviceGrants grants;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    /** A code in the address only fills the field in, so a link on another site cannot use up somebody's tries. */
    @GetMapping(PATH)
    Mono<Void> ask(ServerWebExchange exchange) {
        return pages.serve(exchange, "device.find", visit -> {
            String code = UserCodes.normalise(visit.code(CODE));
            return Mono.just(
                    visit.visitor() == null
                            ? entrance.signInThen(PATH + "?" + CODE + "=" + code)
                            : BrowserReply.of("device", Map.of("userCode", code)));
        });
    }

    @PostMapping(PATH)
    Mono<Void> find(ServerWebExchange exchange) {
        return pages.serve(
                exchange, "device.find", visit -> consents.ifInATeam(visit.person(), teams -> consent(visit, teams)));
    }

    @PostMapping(PATH + "/approve")
    Mono<Void> approve(ServerWebExchange exchange) {
        return pages.serve(exchange, "device.approve", visit -> {
            String machine = NameRules.label(visit.fields(), "machine");
            String next = "Go back to your terminal. It gets its token in a few seconds.";
            return consents.chosen(visit)
                    .flatMap(holder -> approve(visit, holder, machine))
                    .thenReturn(BrowserReply.notice("Connected", next));
        });
    }

    @PostMapping(PATH + "/deny")
    Mono<Void> deny(ServerWebExchange exchange) {
        return pages.serve(exchange, "device.deny", visit -> consents.ifInATeam(visit.person(), teams -> deny(visit)));
    }

    private Mono<BrowserReply> consent(BrowserRequest visit, List<Map<String, Object>> teams) {
        return guess(visit)
                .map(grant -> Map.of(
                        "userCode", grant.userCode(),
                        "cli", grant.cli(),
                        "machine", grant.machine(),
                        "address", grant.address(),
                        "teams", teams))
                .map(model -> BrowserReply.of("device-consent", model));
    }

    private Mono<Void> approve(BrowserRequest visit, Membership holder, String machine) {
        return guess(visit)
                .map(grant -> grants.approve(grant, holder, machine).then(record(visit, holder.team(), grant, machine)))
                .flatMap(transactions::transactional);
    }

    private Mono<BrowserReply> deny(BrowserRequest visit) {
        return guess(visit)
                .map(grant -> grants.deny(grant).then(record(visit, null, grant, grant.machine())))
                .flatMap(transactions::transactional)
                .thenReturn(BrowserReply.notice("Denied", "That device gets no token."));
    }

    private Mono<DeviceGrant> guess(BrowserRequest visit) {
        return grants.guess(visit.person(), visit.code(CODE));
    }

    private Mono<Void> record(BrowserRequest visit, @Nullable Team team, DeviceGrant grant, String machine) {
        var details = Map.of("cli", grant.cli(), "machine", machine, "deviceAddress", grant.address());
        return audit.recordInTransaction(visit.event(TeamActors.of(team, visit.person()), List.of(), details));
    }
}
