package dev.memgate.identity.provider;

import dev.memgate.identity.SignInKeys;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The credentials with which the provider can be asked about people again. They are stored encrypted. */
@Component
@RequiredArgsConstructor
public class ProviderGrants {

    private static final Duration RECHECK_AFTER = Duration.ofMinutes(15);

    /** The sealed form identifies one stored grant, since no two sealings are alike. */
    record Due(UUID memberId, String sealed) {}

    private final DatabaseClient database;
    private final SignInKeys keys;
    private final Clock clock;

    /** With no new grant the old one stays, since a provider need not give one at every sign-in. */
    public Mono<Void> keep(UUID memberId, @Nullable String grant) {
        if (grant == null) {
            return Mono.empty();
        }
        return database.sql("""
                        INSERT INTO provider_grant VALUES (:member, :sealed, :now)
                        ON CONFLICT (member_id) DO UPDATE SET sealed = :sealed, checked_at = :now""")
                .bind("member", memberId)
                .bind("sealed", keys.seal(grant))
                .bind("now", clock.instant())
                .then();
    }

    /** Takes the grant that has waited longest, so that no other replica spends the same refresh token. */
    Mono<Due> claim() {
        Instant now = clock.instant();
        return database.sql("""
                        UPDATE provider_grant SET checked_at = :now WHERE member_id = (
                            SELECT member_id FROM provider_grant WHERE checked_at < :due
                            ORDER BY checked_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                        RETURNING member_id, sealed""")
                .bind("now", now)
                .bind("due", now.minus(RECHECK_AFTER))
                .mapProperties(Due.class)
                .one();
    }

    Optional<String> open(Due due) {
        return keys.open(due.sealed());
    }

    /** Deletes the grant. Empty if a sign-in has replaced it meanwhile, so that the provider's answer about the old one no longer counts. */
    Mono<Due> take(Due due) {
        return database.sql("DELETE FROM provider_grant WHERE member_id = :member AND sealed = :sealed RETURNING 1")
                .bind("member", due.memberId())
                .bind("sealed", due.sealed())
                .map(row -> due)
                .one();
    }
}
