package dev.memgate.identity.provider;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.Roles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Asks the provider about each person every quarter of an hour, so that leavers and group changes show unprompted. */
@Component
@RequiredArgsConstructor
@Slf4j
public class LeaverChecks implements JobOwner {

    private static final int WORKERS = 4;
    private static final AuditActor ACTOR = AuditActor.named("identity provider");

    private final Optional<IdentityProvider> provider;
    private final ProviderGrants grants;
    private final Members members;
    private final Roles roles;
    private final BrowserSessions sessions;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofMinutes(1), "check for leavers", this::run));
    }

    /** Checks everybody who is due. */
    public Mono<Void> run() {
        IdentityProvider asked = provider.orElse(null);
        if (asked == null) {
            return Mono.empty();
        }
        Mono<Boolean> checkOne = Mono.defer(grants::claim)
                .delayUntil(due -> members.find(due.memberId())
                        .flatMap(person -> check(asked, due, person))
                        .doOnError(LeaverChecks::report)
                        .onErrorComplete())
                .hasElement();
        return Flux.range(0, WORKERS)
                .flatMap(worker -> checkOne.repeat().takeWhile(found -> found))
                .then();
    }

    private Mono<Void> check(IdentityProvider asked, ProviderGrants.Due due, Member person) {
        return Mono.justOrEmpty(grants.open(due))
                // A grant from a former provider is never shown to this one.
                .filter(grant -> asked.issuer().equals(person.issuer()))
                .flatMap(asked::renew)
                .map(renewed -> renew(person, renewed))
                .defaultIfEmpty(Mono.defer(() -> lapse(person)))
                .flatMap(outcome -> transactions.transactional(grants.take(due).flatMap(taken -> outcome)));
    }

    private Mono<Void> renew(Member person, IdentityProvider.Renewed renewed) {
        Mono<String> held = roles.of(person.id()).map(HeldRoles::summary);
        Mono<Void> sync = Mono.justOrEmpty(renewed.account())
                .filter(account -> account.subject().equals(person.subject()))
                .flatMap(account -> held.flatMap(
                        before -> members.admit(account).then(held).filter(after -> !after.equals(before))))
                .flatMap(after -> record("person.sync", person, Map.of("member", person.name(), "roles", after)));
        return grants.keep(person.id(), renewed.grant()).then(sync);
    }

    private Mono<Void> lapse(Member person) {
        return members.lapse(person.id())
                .then(sessions.endAll(person.id()))
                .then(record("person.lapse", person, Map.of("member", person.name())));
    }

    private Mono<Void> record(String action, Member person, Map<String, String> details) {
        return audit.recordInTransaction(AuditEvent.ofBackgroundChange(ACTOR, action, person.id(), details));
    }

    private static void report(Throwable failure) {
        log.warn(
                "A person could not be checked with the provider, and keeps their access: {}",
                ProviderFailures.describe(failure));
    }
}
