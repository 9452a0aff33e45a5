package dev.memgate.identity;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.PublicUrl;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Roles;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * One-time links that sign in a person whom no provider vouches for. Only the operator can make one, at start-up or with
 * a jar command: over HTTP it would be a way to act as somebody else.
 */
@Component
@RequiredArgsConstructor
public class SignInLinks {

    public static final Duration LIFETIME = Duration.ofHours(1);

    private final DatabaseClient database;
    private final Members members;
    private final Roles roles;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final PublicUrl publicUrl;
    private final Clock clock;

    /** A link for the built-in administrator, who gets back the admin role and is no longer suspended. */
    public Mono<String> forAdministrator() {
        return members.administrator()
                .delayUntil(person -> members.setSuspended(person.id(), false))
                .delayUntil(person -> roles.setOrganisationRoles(person.id(), Set.of(OrganisationRole.ADMIN)))
                .flatMap(this::make)
                .as(transactions::transactional);
    }

    /** A link for somebody who came by invitation and has lost their session. Empty for anybody else. */
    public Mono<String> forInvited(UUID personId) {
        return members.find(personId)
                .filter(person -> Member.GATEWAY_ISSUER.equals(person.issuer()))
                .flatMap(this::make)
                .as(transactions::transactional);
    }

    /** Whether nobody has used a link yet, and nobody has disabled links by suspending the administrator. */
    public Mono<Boolean> awaitsFirstAdmin() {
        return database.sql("""
                        SELECT NOT EXISTS (SELECT FROM sign_in_link WHERE used_at IS NOT NULL) AND NOT EXISTS (
                            SELECT FROM member WHERE issuer = :issuer AND subject = :subject AND suspended) AS awaits""")
                .bind("issuer", Member.GATEWAY_ISSUER)
                .bind("subject", Members.ADMINISTRATOR_SUBJECT)
                .mapValue(Boolean.class)
                .one();
    }

    /** Whom the link would sign in. */
    public Mono<Member> peek(String code) {
        return person(
                "SELECT member_id FROM sign_in_link WHERE hash = :hash AND used_at IS NULL AND expires_at > :now",
                code);
    }

    /** Spends the link, and with it the person's other links, which may be lying in logs. */
    public Mono<Member> redeem(String code) {
        return person("""
                UPDATE sign_in_link SET used_at = :now WHERE used_at IS NULL AND member_id = (
                    SELECT member_id FROM sign_in_link WHERE hash = :hash AND used_at IS NULL AND expires_at > :now)
                RETURNING member_id""", code);
    }

    private Mono<Member> person(String sql, String code) {
        return database.sql(sql)
                .bind("hash", Credentials.hash(code))
                .bind("now", clock.instant())
                .mapValue(UUID.class)
                .all()
                .takeLast(1)
                .next()
                .flatMap(members::find)
                .switchIfEmpty(
                        Mono.error(Problem.of(IdentityError.LINK_SPENT, "This link has been used, or has expired.")));
    }

    private Mono<String> make(Member person) {
        String code = Credentials.generate();
        var event = AuditEvent.ofBackgroundChange(
                AuditActor.named("operator"), "link.create", person.id(), Map.of("member", person.name()));
        return database.sql("INSERT INTO sign_in_link VALUES (:hash, :member, :expires)")
                .bind("hash", Credentials.hash(code))
                .bind("member", person.id())
                .bind("expires", clock.instant().plus(LIFETIME))
                .then()
                .then(audit.recordInTransaction(event))
                .thenReturn(publicUrl.origin() + "/auth/link?code=" + code);
    }
}
