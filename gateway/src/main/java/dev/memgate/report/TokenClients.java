package dev.memgate.report;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.audit.ClaimedSource;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.PageRange;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lists tokens, each with what its client last said about itself and how often it named another CLI than the token's. */
@Component
@RequiredArgsConstructor
public class TokenClients {

    /** An item of a reply. Only a service account's token has an issuer, and not one that the admin token issued. */
    public record ListedToken(
            UUID id,
            String team,
            UUID memberId,
            String member,
            String cli,
            String machine,
            @Nullable String client,
            String access,
            @Nullable UUID issuedById,
            @Nullable String issuedBy,
            Instant createdAt,
            Instant expiresAt,
            @Nullable Instant lastUsedAt,
            @Nullable Instant revokedAt,
            @Nullable String clientVersion,
            @Nullable String source,
            long sourceMismatches,
            @Nullable Instant lastMismatchAt,
            @Nullable String lastMismatchSource) {}

    /** The text is folded, and is looked for in the names of the member, the machine and the CLI. */
    public record TokenFilter(String text, boolean activeOnly, boolean mismatchedOnly) {}

    private record Client(
            @Nullable String clientVersion,
            @Nullable String source,
            long sourceMismatches,
            @Nullable Instant lastMismatchAt,
            @Nullable String lastMismatchSource,
            @Nullable String hooksVersion) {

        private Client then(Client later) {
            Client mismatch = later.sourceMismatches > 0 ? later : this;
            return new Client(
                    later.clientVersion != null ? later.clientVersion : clientVersion,
                    later.source != null ? later.source : source,
                    sourceMismatches + later.sourceMismatches,
                    mismatch.lastMismatchAt,
                    mismatch.lastMismatchSource,
                    later.hooksVersion != null ? later.hooksVersion : hooksVersion);
        }
    }

    private final PendingSums<UUID, Client> sums = new PendingSums<>(Client::then);
    private final DatabaseClient database;
    private final Clock clock;

    /** Skips calls that say the same as the token's last one. Entries expire, in case another replica has heard otherwise. */
    private final Cache<UUID, Client> lastNoted =
            CachedLookups.newCache().expireAfterWrite(Duration.ofMinutes(5)).build();

    /** The tokens of the team or the member with this id, newest first. */
    public Flux<ListedToken> heldBy(UUID holder, TokenFilter filter, PageRange range) {
        return list("k.team_id = :id OR k.member_id = :id", holder, filter, range.sql());
    }

    /** The service accounts' tokens that the person issued and that have not ended, newest first. */
    public Flux<ListedToken> issuedBy(UUID person) {
        return list("k.issuer_id = :id", person, new TokenFilter("", true, false), "");
    }

    private Flux<ListedToken> list(String condition, UUID id, TokenFilter filter, String range) {
        return database.sql("""
                        SELECT k.id, t.name AS team, k.member_id, m.name AS member, cli, machine, client, k.created_at,
                            CASE WHEN recall_only THEN 'recall' ELSE 'write' END AS access, i.id AS issued_by_id,
                       i.name AS issued_by, expires_at, last_used_at, revoked_at, client_version, source,
                            coalesce(source_mismatches, 0) AS source_mismatches, last_mismatch_at, last_mismatch_source
                        FROM token k JOIN team t ON t.id = k.team_id JOIN member m ON m.id = k.member_id
                        LEFT JOIN token_client c ON c.token_id = k.id
                        LEFT JOIN member i ON i.id = k.issuer_id
                WHERE (%s)
                            AND (holds_folded(m.name, :text) OR holds_folded(machine, :text) OR holds_folded(cli, :text))
                            AND (NOT :activeOnly OR (revoked_at IS NULL AND expires_at > :now))
                            AND (NOT :mismatchedOnly OR source_mismatches > 0)
                        ORDER BY k.created_at DESC, k.id""".formatted(condition) + range)
                .bindProperties(filter)
                .bind("id", id)
                .bind("now", clock.instant())
                .mapProperties(ListedToken.class)
                .all();
    }

    void count(FinishedCall call, Instant now) {
        String version = call.origin().clientVersion();
        String source = call.origin().source();
        UUID token = call.caller().tokenId();
        Client client = source != null
                        && ClaimedSource.contradicts(source, call.caller().cli())
                ? new Client(version, source, 1, now, source, HooksVersion.of(version))
                : new Client(version, source, 0, null, null, HooksVersion.of(version));
        if (client.sourceMismatches() > 0 || !client.equals(lastNoted.getIfPresent(token))) {
            lastNoted.put(token, client);
            sums.add(token, client);
        }
    }

    /** The join leaves out browser sessions, which stand in for a token and are none. */
    Mono<Void> write() {
        return sums.write(database.sql("""
                INSERT INTO token_client AS old
                SELECT r.* FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS r (key uuid, "clientVersion" text,
                    source text, "sourceMismatches" bigint, "lastMismatchAt" timestamptz, "lastMismatchSource" text,
                    "hooksVersion" text)
                JOIN token k ON k.id = r.key ORDER BY r.key
                ON CONFLICT (token_id) DO UPDATE SET
                    client_version = coalesce(excluded.client_version, old.client_version),
                    source = coalesce(excluded.source, old.source),
                    hooks_version = coalesce(excluded.hooks_version, old.hooks_version),
                    source_mismatches = old.source_mismatches + excluded.source_mismatches,
                    last_mismatch_at = greatest(excluded.last_mismatch_at, old.last_mismatch_at),
                    last_mismatch_source = coalesce(excluded.last_mismatch_source, old.last_mismatch_source)"""));
    }
}
