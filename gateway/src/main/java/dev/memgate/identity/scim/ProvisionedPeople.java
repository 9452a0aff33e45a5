package dev.memgate.identity.scim;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.identity.Token;
import dev.memgate.identity.Tokens;
import dev.memgate.identity.provider.IdentityProvider;
import dev.memgate.team.ErasurePart;
import dev.memgate.team.IssuerAccount;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.Roles;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Joins the directory's users to the people who sign in, whichever comes first, and gives each such person the standing and
 * groups that the directory says. A join is for good: a later change of address moves nobody's access to somebody else.
 */
@Component
@RequiredArgsConstructor
public class ProvisionedPeople implements ErasurePart {
    static final AuditActor ACTOR = AuditActor.named("directory");

    /**
     * The best match for the user or the person with the id {@code :key}. A person whose user was deleted is joined again
     * only by an id, since their address may have passed to somebody else.
     */
    private static final String MATCH = """
            SELECT u.id AS user_id, m.id AS member_id
            FROM scim_resource u JOIN member m ON m.issuer = :issuer,
                 LATERAL (SELECT coalesce(:bySubject AND m.subject = u.external_id, false) AS by_subject) how
            WHERE %s = :key AND u.type = 'USER' AND u.name IS NOT NULL AND u.member_id IS NULL
              AND (by_subject OR (m.vouched_email = ANY (u.keys)
                   AND EXISTS (SELECT FROM verified_email WHERE member_id = m.id AND email = m.vouched_email)))
              AND NOT EXISTS (SELECT FROM scim_resource other WHERE other.member_id = m.id
                   AND (other.name IS NOT NULL OR NOT (by_subject OR coalesce(other.external_id = u.external_id, false))))
            ORDER BY by_subject DESC, u.created_at LIMIT 1""";

    private static final String OUT_OF_DATE = """
            SELECT m.id AS member_id, m.name, NOT m.deactivated AS was_active, u.active, groups
            FROM scim_resource u JOIN member m ON m.id = u.member_id,
                 LATERAL (SELECT ARRAY(SELECT DISTINCT unnest(g.keys) FROM scim_membership s
                                       JOIN scim_resource g ON g.id = s.group_id WHERE s.user_id = u.id ORDER BY 1) AS groups) now
            WHERE u.id IN (SELECT unnest(:users)) AND (m.deactivated = u.active OR m.directory_groups <> groups)""";

    private record Match(UUID userId, UUID memberId) {}

    private record Standing(UUID memberId, String name, boolean wasActive, boolean active, List<String> groups) {
        String action() {
            return active == wasActive ? "person.sync" : active ? "person.reactivate" : "person.deactivate";
        }
    }

    private final DatabaseClient database;
    private final ScimSettings settings;
    private final ProviderSettings providerSettings;
    private final Optional<IdentityProvider> provider;
    private final Members members;
    private final Roles roles;
    private final Tokens tokens;
    private final BrowserSessions sessions;
    private final AuditLog audit;

    /** Admits somebody who signs in, as the directory knows them. Needs a transaction. */
    public Mono<Member> admit(RequestOrigin origin, IssuerAccount account) {
        if (!settings.isOn()) {
            return members.admit(account);
        }
        return lock().then(members.admit(account))
                .delayUntil(person -> join("m.id", person.id()).flatMap(user -> update(origin, List.of(user))))
                .flatMap(person -> members.find(person.id()));
    }

    /** Makes sign-ins and the directory's changes take turns until the transaction ends, so that neither misses the other. */
    Mono<Void> lock() {
        return database.sql("SELECT pg_advisory_xact_lock(hashtextextended('directory', 0))")
                .then();
    }

    /** The id of the person whom the user is, if they have signed in. It joins the two if need be. */
    Mono<UUID> personOf(UUID user) {
        return join("u.id", user)
                .then(database.sql("SELECT member_id FROM scim_resource WHERE id = :id AND member_id IS NOT NULL")
                        .bind("id", user)
                        .mapValue(UUID.class)
                        .one());
    }

    /** Revokes all the person's tokens for good, and answers with their ids. */
    Flux<UUID> revokeTokens(UUID person) {
        return tokens.ofMember(person)
                .map(Token::teamId)
                .distinct()
                .collectList()
                .flatMapIterable(teams -> teams)
                .concatMap(team -> tokens.revokeAll(team, person))
                .flatMapIterable(ids -> ids);
    }

    /** Brings the people behind these users up to date. */
    Mono<Void> update(RequestOrigin origin, Collection<UUID> users) {
        return database.sql(OUT_OF_DATE)
                .bind("users", users.toArray(UUID[]::new))
                .mapProperties(Standing.class)
                .all()
                .collectList()
                .flatMapIterable(changed -> changed)
                .concatMap(standing -> apply(origin, standing))
                .then();
    }

    private Mono<Void> apply(RequestOrigin origin, Standing standing) {
        UUID id = standing.memberId();
        return members.provision(id, standing.active(), standing.groups())
                .then(standing.active() ? Mono.empty() : sessions.endAll(id))
                .then(roles.of(id))
                .map(held -> Map.of("member", standing.name(), "roles", held.summary()))
                .flatMap(details -> audit.recordInTransaction(AuditEvent.of(
                        origin, ACTOR, standing.action(), AuditEvent.OK, List.of(id.toString()), details)));
    }

    /** Answers with the user's id if a join was made. GitHub's subjects are small numbers, which any externalId could equal. */
    private Mono<UUID> join(String column, UUID key) {
        return Mono.justOrEmpty(provider)
                .flatMap(known -> database.sql(MATCH.formatted(column))
                        .bind("issuer", known.issuer())
                        .bind("bySubject", providerSettings.oidc().issuer() != null)
                        .bind("key", key)
                        .mapProperties(Match.class)
                        .one())
                .delayUntil(match -> database.sql("DELETE FROM scim_resource WHERE member_id = :id")
                        .bind("id", match.memberId())
                        .then())
                .delayUntil(match -> database.sql("UPDATE scim_resource SET member_id = :memberId WHERE id = :userId")
                        .bindProperties(match)
                        .then())
                .map(Match::userId);
    }

    @Override
    public List<String> erasingAccess() {
        return List.of("DELETE FROM scim_resource WHERE member_id = :id");
    }
}
