package dev.memgate.identity.ci;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.team.Membership;
import dev.memgate.team.Roles;
import dev.memgate.team.TeamActors;
import dev.memgate.team.Teams;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Gives a job a token of the service account that it names, if one of that account's rules covers the job. */
@Component
@RequiredArgsConstructor
public class JobTokenExchange {
    private static final String ACTION = "token.issue";

    private final JobTokenChecks checks;
    private final JobRules rules;
    private final Teams teams;
    private final Roles roles;
    private final Tokens tokens;
    private final AuditLog audit;
    private final DatabaseClient database;
    private final TransactionalOperator transactions;

    /**
     * The job names the account, as {@code team/name}, so that no other team can draw it in with a rule for its repository.
     * A missing account and a missing rule read the same, so a stranger learns no names.
     */
    public Mono<Token.Issued> exchange(RequestOrigin origin, String jobToken, String accountName, String cli) {
        return checks.check(jobToken)
                .flatMap(vouched -> account(accountName)
                        .flatMap(account -> rules.bestFor(account.member(), vouched.issuer(), vouched.job())
                                .flatMap(rule -> issue(origin, account, rule, vouched, cli)))
                        .switchIfEmpty(Mono.error(() -> JobTokenChecks.refusal(
                                "No rule lets repository %s at %s act as the service account that client_id names as TEAM/NAME."
                                        .formatted(
                                                vouched.job().repositoryId(),
                                                vouched.job().ref())))));
    }

    private Mono<Membership> account(String name) {
        String[] parts = name.split("/", 2);
        return parts.length < 2
                ? Mono.empty()
                : teams.named(parts[0]).flatMap(team -> roles.findServiceAccount(team, parts[1]));
    }

    private Mono<Token.Issued> issue(
            RequestOrigin origin,
            Membership account,
            JobRules.JobRule rule,
            JobTokenChecks.Vouched vouched,
            String cli) {
        CiJob job = vouched.job();
        TokenTerms terms = TokenTerms.of(cli, job.label())
                .endingAfter(Duration.ofSeconds(rule.lifetimeSeconds()))
                .withRecallOnly(!(rule.allowsWrites() && job.mayWrite()))
                .withIssuerId(rule.issuerId());
        var details = new HashMap<>(job.details());
        details.putAll(Map.of(
                "member",
                account.member().name(),
                "cli",
                cli,
                "machine",
                job.label(),
                "rule",
                rule.id().toString(),
                "access",
                TokenTerms.access(terms.recallOnly())));
        AuditActor actor = TeamActors.of(account.team(), account.member());
        return spend(vouched)
                .flatMap(fresh -> tokens.issue(account, terms))
                .delayUntil(issued -> audit.recordInTransaction(AuditEvent.of(
                        origin,
                        actor,
                        ACTION,
                        AuditEvent.OK,
                        List.of(issued.id().toString()),
                        details)))
                .as(transactions::transactional)
                .switchIfEmpty(Mono.defer(
                        () -> audit.record(AuditEvent.of(origin, actor, ACTION, "job_token_reused", List.of(), details))
                                .then(Mono.error(JobTokenChecks.refusal(
                                        "The job token has been exchanged before. Ask the platform for another.")))));
    }

    /** Empty if the job token was already spent. */
    private Mono<String> spend(JobTokenChecks.Vouched vouched) {
        return database.sql(
                        "INSERT INTO spent_job_token VALUES (:hash, :expires) ON CONFLICT DO NOTHING RETURNING hash")
                .bind("hash", Credentials.hash(vouched.issuer() + " " + vouched.id()))
                .bind("expires", vouched.expiresAt())
                .mapValue(String.class)
                .one();
    }
}
