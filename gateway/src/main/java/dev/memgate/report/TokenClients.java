package dev.memgate.report;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.audit.ClaimedSource;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.SqlColumns;
import dev.memgate.input.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What the client behind each token last said about itself, and how often it named another CLI than the token's. */
@Component
@RequiredArgsConstructor
public class TokenClients {

    public record Client(
            @Nullable String clientVersion,
            @Nullable String source,
            long sourceMismatches,
            @Nullable Instant lastMismatchAt,
            @Nullable String lastMismatchSource) {

        public static final Client UNSEEN = new Client(null, null, 0, null, null);

        private Client then(Client later) {
            Client mismatch = later.sourceMismatches > 0 ? later : this;
            return new Client(
                    later.clientVersion != null ? later.clientVersion : clientVersion,
                    later.source != null ? later.source : source,
                    sourceMismatches + later.sourceMismatches,
                    mismatch.lastMismatchAt,
                    mismatch.lastMismatchSource);
        }
    }

    private final PendingSums<UUID, Client> sums = new PendingSums<>(Client::then);
    private final DatabaseClient database;

    /** Nearly every call says what the last one did. It is noted again now and then, in case another replica heard otherwise. */
    private final Cache<UUID, Client> lastNoted =
            CachedLookups.newCache().expireAfterWrite(Duration.ofMinutes(5)).build();

    /** By token id. One that has made no call is left out. */
    public Mono<Map<UUID, Client>> of(Collection<UUID> tokenIds) {
        return database.sql("SELECT * FROM token_client WHERE token_id = ANY(:ids)")
                .bind("ids", tokenIds.toArray(UUID[]::new))
                .map(row -> Map.entry(
                        SqlColumns.uuid(row, "token_id"),
                        new Client(
                                row.get("client_version", String.class),
                                row.get("source", String.class),
                                SqlColumns.number(row, "source_mismatches"),
                                row.get("last_mismatch_at", Instant.class),
                                row.get("last_mismatch_source", String.class))))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    void count(FinishedCall call, Instant now) {
        String version = call.origin().clientVersion();
        String source = call.origin().source();
        UUID token = call.caller().tokenId();
        Client client = source != null
                        && ClaimedSource.contradicts(source, call.caller().cli())
                ? new Client(version, source, 1, now, source)
                : new Client(version, source, 0, null, null);
        if (client.sourceMismatches() > 0 || !client.equals(lastNoted.getIfPresent(token))) {
            lastNoted.put(token, client);
            sums.add(token, client);
        }
    }

    /** The join leaves out browser sessions, which stand in for a token and are none. */
    Mono<Void> write() {
        return sums.write(
                database.sql("""
                        INSERT INTO token_client AS old
                        SELECT r.* FROM jsonb_populate_recordset(NULL::token_client, CAST(:rows AS jsonb)) r
                        JOIN token k ON k.id = r.token_id ORDER BY r.token_id
                        ON CONFLICT (token_id) DO UPDATE
                        SET client_version = coalesce(excluded.client_version, old.client_version),
                            source = coalesce(excluded.source, old.source),
                            source_mismatches = old.source_mismatches + excluded.source_mismatches,
                            last_mismatch_at = greatest(excluded.last_mismatch_at, old.last_mismatch_at),
                            last_mismatch_source = coalesce(excluded.last_mismatch_source, old.last_mismatch_source)"""),
                (tokenId, client) -> Json.object()
                        .put("token_id", tokenId.toString())
                        .put("client_version", client.clientVersion())
                        .put("source", client.source())
                        .put("source_mismatches", client.sourceMismatches())
                        .put("last_mismatch_at", Objects.toString(client.lastMismatchAt(), null))
                        .put("last_mismatch_source", client.lastMismatchSource()));
    }
}
