package dev.memgate.identity.ci;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlParameters;
import dev.memgate.identity.TokenTerms;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The rules that say which CI jobs may act as a service account. Anybody can get a job token, so each pins a repository's id. */
@Component
@RequiredArgsConstructor
public class JobRules {
    private static final int MAX_FOR_AN_ACCOUNT = 200;
    private static final Duration USUAL_LIFETIME = Duration.ofHours(1);
    private static final Duration LONGEST_LIFETIME = Duration.ofHours(12);
    private static final Pattern REPOSITORY_ID = Pattern.compile("[1-9]\\d{0,18}");
    private static final Pattern REF = Pattern.compile("refs/(heads|tags)/[^\\s*?]+");
    private static final int MAX_REF_LENGTH = 255;

    private static final String SELECT = """
            SELECT r.*, lower(platform COLLATE "C") AS platform_name, t.name AS team, m.name AS service_account, i.name AS issued_by,
                   CASE WHEN recall_only THEN 'recall' ELSE 'write' END AS access
            FROM job_rule r JOIN member m ON m.id = r.member_id JOIN team t ON t.id = m.home_team_id
            JOIN membership s ON s.member_id = m.id LEFT JOIN member i ON i.id = r.issuer_id
            """;

    /** An item of a reply. The issuer is the person who made the rule, and is null for the admin token. */
    public record JobRule(
            UUID id,
            String team,
            String serviceAccount,
            @JsonProperty("platform") String platformName,
            String repositoryId,
            @Nullable String ref,
            String access,
            long lifetimeSeconds,
            @JsonProperty("issuedById") @Nullable UUID issuerId,
            @Nullable String issuedBy,
            Instant createdAt) {

        boolean allowsWrites() {
            return access.equals("write");
        }
    }

    private final DatabaseClient database;
    private final CiSettings settings;
    private final Clock clock;

    /** Adds the rule that a request's body describes, in place of one for the same jobs. The issuer is null for the admin token. */
    public Mono<JobRule> add(Membership account, JsonFields body, @Nullable UUID issuerId) {
        body.only("platform", "repositoryId", "ref", "access", "expiresIn")
                .text("platform", NameRules.MAX_LABEL_LENGTH);
        CiPlatform platform = body.choice("platform", CiPlatform.GITHUB);
        String platformIssuer = settings.issuerOf(platform);
        if (platformIssuer == null) {
            throw Problem.of(
                    CallError.CONFLICT,
                    "That platform is off until the gateway's operator sets %s.".formatted(platform.variable()));
        }
        boolean recallOnly = TokenTerms.readRecallOnly(body, true);
        Duration lifetime = TokenTerms.readLifetime(body, LONGEST_LIFETIME);
        return database.sql("""
                INSERT INTO job_rule (member_id, platform, platform_issuer, repository_id, ref, recall_only, lifetime_seconds, issuer_id, created_at)
                SELECT :member, :platform, :platformIssuer, :repository, :ref, :recallOnly, :lifetime, :issuer, :now
                WHERE (SELECT count(*) FROM job_rule WHERE member_id = :member) < :most
                ON CONFLICT (member_id, platform_issuer, repository_id, coalesce(ref, '')) DO UPDATE
                SET recall_only = :recallOnly, lifetime_seconds = :lifetime, issuer_id = :issuer, created_at = :now
                RETURNING id""")
                .bind("member", account.member().id())
                .bind("platform", platform.name())
                .bind("platformIssuer", platformIssuer)
                .bind("repository", repositoryId(body))
                .bind("ref", SqlParameters.nullable(ref(body, recallOnly), String.class))
                .bind("recallOnly", recallOnly)
                .bind("lifetime", (lifetime == null ? USUAL_LIFETIME : lifetime).toSeconds())
                .bind("issuer", SqlParameters.nullable(issuerId, UUID.class))
                .bind("now", clock.instant())
                .bind("most", MAX_FOR_AN_ACCOUNT)
                .mapValue(UUID.class)
                .one()
                .switchIfEmpty(Mono.error(Problem.of(
                        CallError.CONFLICT, "A service account can have %d rules.".formatted(MAX_FOR_AN_ACCOUNT))))
                .flatMap(id -> where("r.id", id, "").next());
    }

    public Flux<JobRule> of(Team team, PageRange range) {
        return where("t.id", team.id(), range.sql());
    }

    public Flux<JobRule> madeBy(UUID personId) {
        return where("r.issuer_id", personId, "");
    }

    /** Empty if the team has no such rule. */
    public Mono<JobRule> delete(Team team, UUID id) {
        return where("r.id", id, "")
                .singleOrEmpty()
                .filter(rule -> rule.team().equals(team.name()))
                .delayUntil(rule -> database.sql("DELETE FROM job_rule WHERE id = :id")
                        .bind("id", id)
                        .then());
    }

    /** The account's rule that gives the job most. */
    Mono<JobRule> bestFor(Member account, String issuer, CiJob job) {
        return database.sql(SELECT + """
                WHERE m.id = :member AND platform_issuer = :issuer AND repository_id = :repository AND coalesce(ref, :ref) = :ref
                ORDER BY recall_only, lifetime_seconds DESC, r.id LIMIT 1""")
                .bind("member", account.id())
                .bind("issuer", issuer)
                .bind("repository", job.repositoryId())
                .bind("ref", job.ref())
                .mapProperties(JobRule.class)
                .one();
    }

    private Flux<JobRule> where(String column, UUID id, String range) {
        return database.sql(SELECT + "WHERE " + column + " = :id ORDER BY m.name, r.created_at, r.id" + range)
                .bind("id", id)
                .mapProperties(JobRule.class)
                .all();
    }

    private static String repositoryId(JsonFields body) {
        String id = body.raw("repositoryId").asString("").strip();
        if (!REPOSITORY_ID.matcher(id).matches()) {
            throw Problem.invalid(
                    "repositoryId", "must be the repository's number, since its name can pass to somebody else");
        }
        return id;
    }

    private static @Nullable String ref(JsonFields body, boolean recallOnly) {
        String ref = body.optionalText("ref", MAX_REF_LENGTH);
        if (ref == null && !recallOnly) {
            throw Problem.invalid("ref", "is required for a rule that lets jobs write");
        }
        if (ref != null && !REF.matcher(ref.strip()).matches()) {
            throw Problem.invalid("ref", "must be one whole branch or tag, such as refs/heads/main");
        }
        return ref == null ? null : ref.strip();
    }
}
