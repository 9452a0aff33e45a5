package dev.memgate.team;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The table of people and service accounts. Their roles are in {@link Roles}. */
@Component
@RequiredArgsConstructor
public class Members {

    public static final String ADMINISTRATOR_SUBJECT = "administrator";

    private final DatabaseClient database;
    private final ChangeFeed changes;

    public Mono<Member> find(UUID id) {
        return database.sql("SELECT * FROM member WHERE id = :id")
                .bind("id", id)
                .mapProperties(Member.class)
                .one();
    }

    public Mono<Map<UUID, String>> names(Collection<UUID> ids) {
        return database.sql("SELECT * FROM member WHERE id = ANY(:ids)")
                .bind("ids", ids.toArray(UUID[]::new))
                .mapProperties(Member.class)
                .all()
                .collectMap(Member::id, Member::name);
    }

    /** Finds or makes a service account. It has no access until it is given a role. */
    public Mono<Member> serviceAccount(Team team, String name) {
        return database.sql("""
                        INSERT INTO member (name, home_team_id) VALUES (:name, :team)
                        ON CONFLICT (home_team_id, name) WHERE home_team_id IS NOT NULL DO UPDATE SET name = :name
                        RETURNING *""")
                .bind("name", name)
                .bind("team", team.id())
                .mapProperties(Member.class)
                .one();
    }

    /** Finds or makes the person whom an issuer vouches for, and takes over what it says of them. */
    public Mono<Member> admit(IssuerAccount account) {
        String email = account.email();
        String vouched = email != null && account.emailVerified() ? RoleRule.foldEmail(email) : "";
        String[] groups = account.groups().stream().map(RoleRule::foldGroup).toArray(String[]::new);
        return database.sql("""
                        INSERT INTO member (issuer, subject, name, email, vouched_email, provider_groups)
                        VALUES (:issuer, :subject, :name, nullif(:email, ''), nullif(:vouched, ''), :groups)
                        ON CONFLICT (issuer, subject) DO UPDATE
                        SET name = excluded.name, email = excluded.email, provider_groups = excluded.provider_groups,
                            vouched_email = excluded.vouched_email, lapsed = false,
                            former_names = array_remove(member.former_names || member.name, excluded.name)
                        RETURNING *""")
                .bind("issuer", account.issuer())
                .bind("subject", account.subject())
                .bind("name", account.name())
                .bind("email", requireNonNullElse(email, ""))
                .bind("vouched", vouched)
                .bind("groups", groups)
                .mapProperties(Member.class)
                .one()
                .delayUntil(person -> vouched.isEmpty() ? Mono.empty() : claim(person, account.issuer(), vouched))
                .delayUntil(person -> changes.announce(ChangeTopic.ACCESS));
    }

    /** The built-in person that admin links sign in as. */
    public Mono<Member> administrator() {
        return admit(new IssuerAccount(
                Member.GATEWAY_ISSUER, ADMINISTRATOR_SUBJECT, "Administrator", null, false, Set.of()));
    }

    /** Always a new person, so that an invitation can never be a way into somebody's private pools. */
    public Mono<Member> invited(String name) {
        return admit(
                new IssuerAccount(Member.GATEWAY_ISSUER, UUID.randomUUID().toString(), name, null, false, Set.of()));
    }

    /** Reinstating somebody also overrules the directory, until it next changes them. */
    public Mono<Void> setSuspended(UUID id, boolean suspended) {
        return update(
                id,
                suspended ? "suspended = true, suspended_by_admin = true" : "suspended = false, deactivated = false");
    }

    /**
     * Takes over what the directory says of a person. An admin's suspension outlasts a reactivation. A group that the
     * directory takes away also leaves those of their last sign-in, so that its role ends now.
     */
    public Mono<Void> provision(UUID id, boolean active, List<String> groups) {
        return database.sql("""
                UPDATE member SET deactivated = NOT :active, directory_groups = :groups,
                    suspended_by_admin = suspended AND (suspended_by_admin OR NOT deactivated),
                    suspended = NOT :active OR (suspended AND (suspended_by_admin OR NOT deactivated)),
                    provider_groups = ARRAY(SELECT name FROM unnest(provider_groups) AS name
                                            WHERE name = ANY (:groups) OR name <> ALL (directory_groups))
                WHERE id = :id AND issuer <> :erased""")
                .bind("active", active)
                .bind("groups", SqlParameters.texts(groups))
                .bind("id", id)
                .bind("erased", Member.ERASED_ISSUER)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    public Mono<Void> lapse(UUID id) {
        return update(id, "lapsed = true");
    }

    private Mono<Void> update(UUID id, String assignment) {
        return database.sql("UPDATE member SET " + assignment + " WHERE id = :id")
                .bind("id", id)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    /** Each verified address with its holder: folded, and as the issuer spells it. */
    public Flux<Map.Entry<String, UUID>> verifiedEmails() {
        return database.sql("""
                        SELECT email, member_id FROM verified_email
                        UNION SELECT m.email, m.id FROM member m
                        JOIN verified_email e ON e.member_id = m.id AND e.email = lower(m.email COLLATE "C")""")
                .map(row -> Map.entry(SqlColumns.text(row, "email"), SqlColumns.uuid(row, "member_id")))
                .all();
    }

    private Mono<Void> claim(Member person, String issuer, String email) {
        return database.sql("INSERT INTO verified_email VALUES (:issuer, :email, :member) ON CONFLICT DO NOTHING")
                .bind("issuer", issuer)
                .bind("email", email)
                .bind("member", person.id())
                .then();
    }

    /**
     * As {@link #serviceAccount}, but one that has been removed first gives up its name, so that nobody inherits its private
     * memory. Needs a transaction.
     */
    public Mono<Member> currentOrNewServiceAccount(Team team, String name) {
        return database.sql("""
                UPDATE member m SET name = name || ' (removed ' || left(id::text, 8) || ')'
                WHERE home_team_id = :team AND name = :name AND NOT EXISTS (SELECT FROM held_role WHERE member_id = m.id)""")
                .bind("team", team.id())
                .bind("name", name)
                .then()
                .then(serviceAccount(team, name));
    }
}
