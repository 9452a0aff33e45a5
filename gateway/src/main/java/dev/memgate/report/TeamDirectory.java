package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.memgate.database.PageRange;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.RoleRule;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lists teams, people and what a team holds, a page at a time. Each record is an item of a reply. A text to look for
 * comes {@linkplain NameRules#fold folded}, and an empty one matches everything.
 */
@Component
@RequiredArgsConstructor
public class TeamDirectory {
    private static final String NAMED_LIKE = "(holds_folded(m.name, :text) OR holds_folded(m.email, :text))";

    /** The teams are a JSON array of each one's id and name, with the person's role in it. */
    public record Person(
            UUID id,
            String kind,
            String name,
            @Nullable String email,
            boolean suspended,
            String issuer,
            String subject,
            boolean lapsed,
            boolean erased,
            boolean provisioned,
            boolean deactivated,
            List<String> organisationRoles,
            @JsonRawValue String teams) {}

    public record TeamMember(
            UUID id,
            String kind,
            String name,
            @Nullable String email,
            boolean suspended,
            String role,
            boolean fromTeamsFile) {}

    /** The email is null unless the asker could also see it in a list of members. */
    public record Namesake(UUID id, @Nullable String email) {}

    public record Rule(String kind, String value, String role) {}

    /** The member is null for a shared side. */
    public record AdoptedNamespace(
            UUID id,
            String team,
            String namespace,
            String upstream,
            String pool,
            @Nullable UUID memberId,
            @Nullable String member,
            int documents,
            String state,
            String createdBy,
            Instant createdAt) {}

    private final DatabaseClient database;

    /** By name: all of them, or else those in which the roles give a place. */
    public Flux<Team> teams(boolean all, HeldRoles roles, PageRange range) {
        return database.sql("SELECT id, name FROM team WHERE :all OR id = ANY(:ids) ORDER BY name" + range.sql())
                .bind("all", all)
                .bind("ids", teamIds(roles))
                .mapProperties(Team.class)
                .all();
    }

    /** By name, with those who were erased last. */
    public Flux<Person> people(String text, PageRange range) {
        return peopleWhere(NAMED_LIKE, range)
                .bind("text", text)
                .mapProperties(Person.class)
                .all();
    }

    public Mono<Person> person(UUID id) {
        return peopleWhere("id = :id", new PageRange(0, 1))
                .bind("id", id)
                .mapProperties(Person.class)
                .one();
    }

    private DatabaseClient.GenericExecuteSpec peopleWhere(String condition, PageRange range) {
        return database.sql("""
                        SELECT p.*, 'person' AS kind, EXISTS (SELECT FROM scim_resource WHERE member_id = p.id) AS provisioned,
                            ARRAY(SELECT DISTINCT lower(role COLLATE "C") FROM held_role
                                  WHERE member_id = p.id AND team_id IS NULL ORDER BY 1) AS organisation_roles,
                            to_json(ARRAY(
                                SELECT json_build_object('id', t.id, 'name', t.name, 'role', lower(s.role))
                                FROM membership s JOIN team t ON t.id = s.team_id
                                WHERE s.member_id = p.id ORDER BY t.name))::text AS teams
                        FROM (SELECT *, issuer = :erased AS erased FROM member m WHERE issuer IS NOT NULL AND %s
                              ORDER BY erased, name, id %s) p
                        ORDER BY erased, name, id""".formatted(condition, range.sql())).bind("erased", Member.ERASED_ISSUER);
    }

    /** By name. */
    public Flux<TeamMember> members(Team team, String text, PageRange range) {
        return database.sql("""
                        SELECT m.*, CASE WHEN m.issuer IS NULL THEN 'serviceAccount' ELSE 'person' END AS kind,
                            lower(s.role) AS role, s.by_rule AS from_teams_file
                        FROM membership s JOIN member m ON m.id = s.member_id
                        WHERE s.team_id = :team AND %s ORDER BY m.name, m.id""".formatted(NAMED_LIKE) + range.sql())
                .bind("team", team.id())
                .bind("text", text)
                .mapProperties(TeamMember.class)
                .all();
    }

    /**
     * Those whose name alone does not say who they are: among all members, or else among those who are or were in a team in
     * which the roles give a place. Service accounts of different teams are never shown side by side without their teams.
     */
    public Flux<Namesake> namesakes(boolean all, HeldRoles roles) {
        return database.sql("""
                    WITH alike AS (
                        SELECT DISTINCT m.id, m.email, lower(m.name) AS name, m.home_team_id FROM member m JOIN member other
                            ON lower(other.name) = lower(m.name) AND other.id <> m.id AND other.issuer IS DISTINCT FROM :erased
                            AND coalesce(other.home_team_id = m.home_team_id, true)
                    ), placed AS (
                        SELECT *, :all OR EXISTS (SELECT FROM membership WHERE member_id = alike.id AND team_id = ANY(:teams)) AS listed FROM alike
                    ), known AS (
                        SELECT *, count(*) OVER (PARTITION BY name) AS bearers FROM placed
                        WHERE listed OR EXISTS (SELECT FROM token WHERE member_id = placed.id AND team_id = ANY(:teams)))
                    SELECT id, CASE WHEN listed THEN email END AS email FROM known WHERE bearers > 1 ORDER BY id LIMIT 2000""")
                .bind("erased", Member.ERASED_ISSUER)
                .bind("all", all)
                .bind("teams", teamIds(roles))
                .mapProperties(Namesake.class)
                .all();
    }

    private static UUID[] teamIds(HeldRoles roles) {
        return roles.memberships().stream().map(held -> held.team().id()).toArray(UUID[]::new);
    }

    /** Those of the teams file, in the order of {@link RoleRule.Kind} and then by value. */
    public Flux<Rule> rules(Team team, PageRange range) {
        return database.sql("""
                        SELECT lower(r.kind COLLATE "C") AS kind, value, lower(r.role) AS role FROM role_rule r
                        WHERE team_id = :team
                        ORDER BY array_position(:kinds, r.kind), value COLLATE "C", r.role""" + range.sql())
                .bind("team", team.id())
                .bind("kinds", Stream.of(RoleRule.Kind.values()).map(Enum::name).toArray(String[]::new))
                .mapProperties(Rule.class)
                .all();
    }

    /** Newest first, undone ones too. */
    public Flux<AdoptedNamespace> adoptions(Team team, PageRange range) {
        return database.sql("""
                        SELECT a.id, t.name AS team, s.namespace, s.adopted_from AS upstream, p.label AS pool,
                            s.member_id, m.name AS member, a.documents, a.created_by, a.created_at,
                            CASE WHEN a.undone_at IS NOT NULL THEN 'undone'
                                 WHEN a.suspended_at IS NOT NULL THEN 'suspended' ELSE 'active' END AS state
                        FROM adoption a JOIN side s ON s.id = a.side_id JOIN pool p ON p.id = s.pool_id
                        JOIN team t ON t.id = a.team_id LEFT JOIN member m ON m.id = s.member_id
                        WHERE a.team_id = :team ORDER BY a.created_at DESC, s.id DESC""" + range.sql())
                .bind("team", team.id())
                .mapProperties(AdoptedNamespace.class)
                .all();
    }
}
