package dev.memgate.team;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import io.r2dbc.spi.Readable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DataClassRowMapper;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Who holds which role: given directly, or by a rule of the teams file. The highest role in a team counts. */
@Component
@RequiredArgsConstructor
public class Roles {

    private static final String MEMBERSHIPS = """
            SELECT m.*, t.id AS team_id, t.name AS team_name, s.role, s.by_rule
            FROM membership s JOIN member m ON m.id = s.member_id JOIN team t ON t.id = s.team_id
            """;

    private static final DataClassRowMapper<Member> MEMBER = new DataClassRowMapper<>(Member.class);

    private final DatabaseClient database;
    private final ChangeFeed changes;

    public Mono<HeldRoles> of(UUID memberId) {
        Mono<List<Membership>> memberships = database.sql(MEMBERSHIPS + "WHERE s.member_id = :id ORDER BY t.name")
                .bind("id", memberId)
                .map(Roles::read)
                .all()
                .collectList();
        return database.sql("SELECT role FROM held_role WHERE member_id = :id AND team_id IS NULL")
                .bind("id", memberId)
                .map(row -> SqlColumns.choice(row, "role", OrganisationRole.class))
                .all()
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(OrganisationRole.class)))
                .zipWhen(roles -> memberships, HeldRoles::new);
    }

    public Mono<Membership> find(Team team, UUID memberId) {
        return findIn(team, "s.member_id = :key", memberId);
    }

    public Mono<Membership> findServiceAccount(Team team, String name) {
        return findIn(team, "m.home_team_id = :team AND m.name = :key", NameRules.fold(name));
    }

    private Mono<Membership> findIn(Team team, String condition, Object key) {
        return database.sql(MEMBERSHIPS + "WHERE s.team_id = :team AND " + condition)
                .bind("team", team.id())
                .bind("key", key)
                .map(Roles::read)
                .one();
    }

    /**
     * Gives the role, and answers with the membership that results. A role that a rule already gives is left to the rule:
     * a direct copy, which its holder could make for themselves, would outlast their leaving the group.
     */
    public Mono<Membership> grant(Team team, UUID memberId, Role role) {
        return database.sql("""
                        WITH ruled AS (
                            SELECT FROM held_role WHERE member_id = :id AND team_id = :team AND role = :role AND by_rule),
                        dropped AS (
                            DELETE FROM role_grant WHERE member_id = :id AND team_id = :team AND EXISTS (SELECT FROM ruled))
                        INSERT INTO role_grant (member_id, team_id, role)
                        SELECT :id, :team, :role WHERE NOT EXISTS (SELECT FROM ruled)
                        ON CONFLICT (team_id, member_id) WHERE team_id IS NOT NULL DO UPDATE SET role = :role""")
                .bind("id", memberId)
                .bind("team", team.id())
                .bind("role", role.name())
                .then()
                .then(changes.announce(ChangeTopic.ACCESS))
                .then(find(team, memberId));
    }

    /** Takes away the role that was given directly. One that a rule gives stays. */
    public Mono<Void> withdraw(Team team, UUID memberId) {
        return database.sql("DELETE FROM role_grant WHERE team_id = :team AND member_id = :id")
                .bind("team", team.id())
                .bind("id", memberId)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    /** Replaces the organisation roles that were given directly. As in {@link #grant}, a rule's role is not copied. */
    public Mono<Void> setOrganisationRoles(UUID memberId, Set<OrganisationRole> roles) {
        return database.sql("""
                        WITH dropped AS (
                            DELETE FROM role_grant WHERE member_id = :id AND team_id IS NULL AND role <> ALL (:roles))
                        INSERT INTO role_grant (member_id, role) SELECT :id, given FROM unnest(:roles) AS given
                        WHERE given NOT IN (SELECT role FROM held_role WHERE member_id = :id AND team_id IS NULL)
                        ON CONFLICT DO NOTHING""")
                .bind("id", memberId)
                .bind("roles", roles.stream().map(Enum::name).toArray(String[]::new))
                .then();
    }

    public Flux<RoleRule> rules() {
        return database.sql(
                        "SELECT t.name AS team, r.kind, r.value, r.role FROM role_rule r LEFT JOIN team t ON t.id = team_id")
                .mapProperties(RoleRule.class)
                .all();
    }

    public Mono<Void> add(RoleRule rule) {
        return write(
                "INSERT INTO role_rule VALUES ((SELECT id FROM team WHERE name = :team), :kind, :value, :role)", rule);
    }

    public Mono<Void> remove(RoleRule rule) {
        return write("""
                DELETE FROM role_rule WHERE kind = :kind AND value = :value AND role = :role
                AND team_id IS NOT DISTINCT FROM (SELECT id FROM team WHERE name = :team)""", rule);
    }

    private Mono<Void> write(String sql, RoleRule rule) {
        return database.sql(sql)
                .bind("team", requireNonNullElse(rule.team(), ""))
                .bind("kind", rule.kind().name())
                .bind("value", rule.value())
                .bind("role", rule.role())
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    private static Membership read(Readable row) {
        return new Membership(
                new Team(SqlColumns.uuid(row, "team_id"), SqlColumns.text(row, "team_name")),
                MEMBER.apply(row),
                SqlColumns.choice(row, "role", Role.class),
                SqlColumns.flag(row, "by_rule"));
    }
}
