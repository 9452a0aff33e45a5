package dev.memgate.report;

import dev.memgate.input.InputText;
import dev.memgate.pool.Policy;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TagResolution;
import dev.memgate.team.Team;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Which tags each member's agents have lately asked for. A tag that is only read leaves no other trace to list. */
@Component
@RequiredArgsConstructor
class TagUses {

    private static final Duration KEPT_FOR = Duration.ofDays(90);
    private static final int KEPT_PER_MEMBER = 500;

    /** The link is the repository tag to which the member has tied this tag, if they have. */
    record Use(
            UUID memberId,
            String name,
            String tag,
            @Nullable String link,
            long reads,
            long writes,
            Instant lastUsedAt) {
        NamedMember member() {
            return new NamedMember(memberId, name);
        }

        TagResolution under(Policy policy) {
            return TagResolution.of(memberId, policy, tag, link);
        }
    }

    private record Key(UUID teamId, UUID memberId, String tag) {}

    private record Sum(long reads, long writes, Instant at) {

        Sum plus(Sum other) {
            return new Sum(reads + other.reads, writes + other.writes, at.isAfter(other.at) ? at : other.at);
        }
    }

    private final PendingSums<Key, Sum> sums = new PendingSums<>(Sum::plus);
    private final DatabaseClient database;

    /** Those of the team's present members in the order of their names, and at most {@value #KEPT_PER_MEMBER} of each. */
    Flux<Use> in(Team team) {
        return read(team, "");
    }

    /** Most uses are of repositories' tags, which always have a shared pool, so those are left in the database. */
    Flux<Use> besidesRepositories(Team team) {
        return read(team, TagKind.REPOSITORY.regularExpression());
    }

    private Flux<Use> read(Team team, String leftOut) {
        return database.sql("""
                        SELECT u.*, m.name, l.repository_tag AS link
                        FROM member m CROSS JOIN LATERAL (
                            SELECT * FROM tag_use WHERE team_id = :team AND member_id = m.id AND tag !~ :leftOut
                            ORDER BY last_used_at DESC LIMIT :kept) u
                        LEFT JOIN tag_link l USING (team_id, member_id, tag)
                        WHERE m.id = ANY (ARRAY(SELECT member_id FROM held_role WHERE team_id = :team))
                        ORDER BY m.name, m.id, u.tag""")
                .bind("team", team.id())
                .bind("leftOut", "^" + leftOut + "$")
                .bind("kept", KEPT_PER_MEMBER)
                .mapProperties(Use.class)
                .all();
    }

    void count(FinishedCall call, Instant now) {
        Sum one = call.isCapture() ? new Sum(0, 1, now) : new Sum(call.isRecall() ? 1 : 0, 0, now);
        for (String tag : call.tags()) {
            // One value that PostgreSQL refused would hold up all the others for good.
            String storable = InputText.repair(InputText.cut(tag, TagKind.MAX_TAG_LENGTH));
            sums.add(new Key(call.caller().teamId(), call.caller().memberId(), storable), one);
        }
    }

    Mono<Void> write() {
        return sums.write(database.sql("""
                INSERT INTO tag_use AS old
                SELECT * FROM jsonb_to_recordset(CAST(:rows AS jsonb))
                    AS r ("teamId" uuid, "memberId" uuid, tag text, reads bigint, writes bigint, at timestamptz)
                ORDER BY 1, 2, 3
                ON CONFLICT (team_id, member_id, tag) DO UPDATE SET reads = old.reads + excluded.reads,
                    writes = old.writes + excluded.writes, last_used_at = greatest(old.last_used_at, excluded.last_used_at)"""));
    }

    Mono<Void> prune(Instant now) {
        return database.sql("""
                        DELETE FROM tag_use WHERE (team_id, member_id, tag) IN (
                            SELECT team_id, member_id, tag
                            FROM (SELECT *, row_number() OVER (PARTITION BY team_id, member_id ORDER BY last_used_at DESC) AS place
                                  FROM tag_use) ranked
                            WHERE place > :kept OR last_used_at < :since)""")
                .bind("kept", KEPT_PER_MEMBER)
                .bind("since", now.minus(KEPT_FOR))
                .then();
    }
}
