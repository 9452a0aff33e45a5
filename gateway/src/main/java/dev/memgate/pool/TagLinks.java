package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.database.SqlColumns;
import dev.memgate.identity.Caller;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The path tags that a member has tied to repositories. A link counts for that member alone. */
@Component
@RequiredArgsConstructor
public class TagLinks {

    private static final int MAX_LINKS = 1000;

    private record Holder(UUID team, UUID member) {}

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final FeedCache<Holder, Map<String, String>> byMember =
            new FeedCache<>(this::version, this::load, 20_000, Duration.ofMinutes(30));

    /** Repository tags by path tag. They are kept in the home team, and hold in every team that the token reaches. */
    public Mono<Map<String, String>> of(Caller caller) {
        return byMember.get(new Holder(caller.homeTeamId(), caller.memberId()));
    }

    Map<String, String> of(Caller caller, KnownAnswers known) {
        return known.get(byMember, new Holder(caller.homeTeamId(), caller.memberId()));
    }

    private long version(Holder holder) {
        return changes.version(ChangeTopic.TAG_LINKS, holder.member());
    }

    private Mono<Map<String, String>> load(Holder holder) {
        return database.sql("SELECT tag, repository_tag FROM tag_link WHERE team_id = :team AND member_id = :member")
                .bindProperties(holder)
                .map(row -> Map.entry(SqlColumns.text(row, "tag"), SqlColumns.text(row, "repository_tag")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** Ties the tag to a repository, or with null unties it.  */
    public Mono<Void> set(Caller caller, String tag, @Nullable String repositoryTag) {
        if (TagKind.of(tag) != TagKind.PATH) {
            throw Problem.invalid("tag", "must be a path tag, such as omp_project_ and 16 hex digits");
        }
        Map<String, Object> link = Map.of("team", caller.homeTeamId(), "member", caller.memberId(), "tag", tag);
        Mono<Void> announce = changes.announce(ChangeTopic.TAG_LINKS, caller.memberId());
        if (repositoryTag == null) {
            return database.sql("DELETE FROM tag_link WHERE team_id = :team AND member_id = :member AND tag = :tag")
                    .bindValues(link)
                    .then()
                    .then(announce);
        }
        return database.sql("""
                        INSERT INTO tag_link SELECT :team, :member, :tag, :repository
                        WHERE (SELECT count(*) FROM tag_link
                               WHERE team_id = :team AND member_id = :member AND tag <> :tag) < :max
                        ON CONFLICT (team_id, member_id, tag) DO UPDATE SET repository_tag = :repository""")
                .bindValues(link)
                .bind("repository", repositoryTag)
                .bind("max", MAX_LINKS)
                .fetch()
                .rowsUpdated()
                .flatMap(rows -> rows > 0
                        ? announce
                        : Mono.error(Problem.of(CallError.TOO_LARGE, "A member can have " + MAX_LINKS + " links.")));
    }
}
