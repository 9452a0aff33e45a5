package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Membership;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** A person's teams, and the team that they have chosen for each repository that more than one could claim. */
@Component
@RequiredArgsConstructor
public class RepositoryChoices {

    private static final int MAX_CHOICES = 1000;

    /** A team of the person's, with their role and its policy. */
    public record Place(Membership membership, TeamPolicy policy) {

        public Team team() {
            return membership.team();
        }
    }

    /** The choices are team ids by tag. One of a team that the person has left is not among them. */
    public record Places(List<Place> all, Map<String, UUID> choices) {}

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final Roles roles;
    private final Policies policies;
    private final FeedCache<UUID, Places> byMember =
            new FeedCache<>(this::version, this::load, 20_000, Duration.ofMinutes(1));

    public Mono<Places> of(UUID memberId) {
        return byMember.get(memberId);
    }

    /** False also when the answer is not at hand. */
    public boolean isKnownToHaveOneTeam(UUID memberId) {
        Places places = byMember.ifKnown(memberId);
        return places != null && places.all().size() < 2;
    }

    public Mono<Void> choose(UUID memberId, String tag, UUID teamId) {
        return database.sql("""
                        INSERT INTO repository_choice SELECT :member, :tag, :team
                        WHERE (SELECT count(*) FROM repository_choice WHERE member_id = :member AND tag <> :tag) < :max
                        ON CONFLICT (member_id, tag) DO UPDATE SET team_id = :team""")
                .bind("member", memberId)
                .bind("tag", tag)
                .bind("team", teamId)
                .bind("max", MAX_CHOICES)
                .fetch()
                .rowsUpdated()
                .flatMap(rows -> rows > 0
                        ? changes.announce(ChangeTopic.ACCESS)
                        : Mono.error(Problem.of(
                                CallError.TOO_LARGE, "A person can choose for " + MAX_CHOICES + " repositories.")));
    }

    public Mono<Void> forget(UUID memberId, String tag) {
        return database.sql("DELETE FROM repository_choice WHERE member_id = :member AND tag = :tag")
                .bind("member", memberId)
                .bind("tag", tag)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    private long version(UUID memberId) {
        return changes.version(ChangeTopic.ACCESS);
    }

    private Mono<Places> load(UUID memberId) {
        Mono<Map<String, UUID>> choices = database.sql("""
                        SELECT tag, team_id FROM repository_choice
                        WHERE member_id = :member AND team_id IN (SELECT team_id FROM held_role WHERE member_id = :member)""")
                .bind("member", memberId)
                .map(row -> Map.entry(SqlColumns.text(row, "tag"), SqlColumns.uuid(row, "team_id")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
        return roles.of(memberId)
                .flatMapIterable(HeldRoles::memberships)
                .concatMap(held -> policies.of(held.team().id()).map(policy -> new Place(held, policy)))
                .collectList()
                .zipWhen(all -> all.size() > 1 ? choices : Mono.just(Map.<String, UUID>of()), Places::new);
    }
}
