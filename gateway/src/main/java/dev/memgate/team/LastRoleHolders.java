package dev.memgate.team;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps a team from losing its last owner, and the gateway its last admin. Only people who can sign in count. */
@Component
@RequiredArgsConstructor
public class LastRoleHolders {
    /** The built-in administrator counts only while somebody is signed in as it, since a new link takes the operator. */
    private static final String HOLDERS = """
            SELECT FROM held_role r JOIN member m ON m.id = r.member_id
            WHERE m.issuer IS NOT NULL AND NOT m.suspended AND NOT m.lapsed
              AND ((m.issuer, m.subject) <> ('%s', '%s') OR EXISTS (SELECT FROM browser_session WHERE member_id = m.id))
            """.formatted(Member.GATEWAY_ISSUER, Members.ADMINISTRATOR_SUBJECT);

    private final DatabaseClient database;

    /** Fails after a change that took the last owner away. Needs a transaction, which that failure rolls back. */
    public <T> Mono<T> keepingAnOwner(Team team, Mono<T> change) {
        var anyOwner = database.sql("SELECT EXISTS (" + HOLDERS + "AND r.role = 'OWNER' AND r.team_id = :team)")
                .bind("team", team.id());
        return keeping(
                anyOwner,
                change,
                "That would leave %s with no owner. Make somebody else one first.".formatted(team.name()));
    }

    /** As {@link #keepingAnOwner}, for the last admin. */
    public <T> Mono<T> keepingAnAdmin(Mono<T> change) {
        var anyAdmin = database.sql("SELECT EXISTS (" + HOLDERS + "AND r.role = 'ADMIN')");
        return keeping(anyAdmin, change, "That would leave the gateway with no admin. Make somebody else one first.");
    }

    /** The teams that the person owns and nobody else does, by name. */
    public Flux<Team> ownedOnlyBy(UUID personId) {
        return database.sql("""
                SELECT t.id, t.name FROM team t JOIN membership s ON s.team_id = t.id
                WHERE s.member_id = :id AND s.role = 'OWNER'
                  AND NOT EXISTS (%s AND r.role = 'OWNER' AND r.team_id = t.id AND m.id <> :id)
                ORDER BY t.name""".formatted(HOLDERS))
                .bind("id", personId)
                .mapProperties(Team.class)
                .all();
    }

    /** Such changes take turns, or two holders could each count on the other and both step down. */
    private <T> Mono<T> keeping(DatabaseClient.GenericExecuteSpec query, Mono<T> change, String refusal) {
        Mono<Boolean> any = query.mapValue(Boolean.class).one();
        return database.sql("SELECT pg_advisory_xact_lock(hashtextextended('last role holders', 0))")
                .then()
                .then(any)
                .flatMap(before -> change.delayUntil(result -> any.filter(after -> before && !after)
                        .flatMap(none -> Mono.error(Problem.of(CallError.CONFLICT, refusal)))));
    }
}
