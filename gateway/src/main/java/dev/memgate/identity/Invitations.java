package dev.memgate.identity;

import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.http.PublicUrl;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One-time links with which somebody joins a team. */
@Component
@RequiredArgsConstructor
public class Invitations {

    private static final Duration LIFETIME = Duration.ofDays(7);

    /** An invitation needs its maker to be still allowed to invite. Otherwise a departing owner could keep one to return by. */
    private static final String OPEN = """
            SELECT i.*, t.name AS team_name FROM invitation i JOIN team t ON t.id = i.team_id
            WHERE i.expires_at > :now AND (i.inviter_id IS NULL OR EXISTS (
                SELECT FROM held_role h JOIN member m ON m.id = h.member_id
                WHERE m.id = i.inviter_id AND NOT m.suspended AND NOT m.lapsed
                  AND (h.role = 'ADMIN' OR (h.role = 'OWNER' AND h.team_id = i.team_id))))
            """;

    public record Invitation(
            UUID id,
            UUID teamId,
            String teamName,
            Role role,
            @Nullable String label,
            Instant expiresAt) {
        public Team team() {
            return new Team(teamId, teamName);
        }
    }

    /** A new invitation, at the one moment when its link is known. */
    public record Made(Invitation invitation, String url) {

        @Override
        public String toString() {
            return invitation.toString();
        }
    }

    private final DatabaseClient database;
    private final PublicUrl publicUrl;
    private final Clock clock;

    /** The inviter is null for the admin token. */
    public Mono<Made> make(Team team, Role role, @Nullable String label, @Nullable Member inviter) {
        String code = Credentials.generate();
        Instant expiresAt = clock.instant().plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        return database.sql("""
                        INSERT INTO invitation (hash, team_id, role, label, inviter_id, expires_at)
                        VALUES (:hash, :team, :role, :label, :inviter, :expires) RETURNING id""")
                .bind("hash", Credentials.hash(code))
                .bind("team", team.id())
                .bind("role", role.name())
                .bind("label", SqlParameters.nullable(label, String.class))
                .bind("expires", expiresAt)
                .bind("inviter", SqlParameters.nullable(inviter == null ? null : inviter.id(), UUID.class))
                .map(row -> new Invitation(SqlColumns.uuid(row, "id"), team.id(), team.name(), role, label, expiresAt))
                .one()
                .map(invitation -> new Made(invitation, publicUrl.origin() + "/auth/invitation?code=" + code));
    }

    public Flux<Invitation> openIn(Team team, PageRange range) {
        return open("AND i.team_id = :key ORDER BY i.expires_at, i.id" + range.sql(), team.id());
    }

    /** The open invitation with that code, or a {@link Problem}. */
    public Mono<Invitation> find(String code) {
        return open("AND i.hash = :key", Credentials.hash(code)).singleOrEmpty().switchIfEmpty(spent());
    }

    /** Uses the invitation up. Of two who try at once, one fails. */
    public Mono<Void> spend(Invitation invitation) {
        return delete(invitation.team(), invitation.id()).switchIfEmpty(spent()).then();
    }

    /** Empty if the team has no such invitation. */
    public Mono<UUID> delete(Team team, UUID id) {
        return database.sql("DELETE FROM invitation WHERE id = :id AND team_id = :team RETURNING id")
                .bind("id", id)
                .bind("team", team.id())
                .map(row -> id)
                .one();
    }

    private Flux<Invitation> open(String condition, Object key) {
        return database.sql(OPEN + condition)
                .bind("now", clock.instant())
                .bind("key", key)
                .mapProperties(Invitation.class)
                .all();
    }

    private static <T> Mono<T> spent() {
        return Mono.error(
                Problem.of(IdentityError.LINK_SPENT, "This invitation has been used or withdrawn, or has expired."));
    }
}
