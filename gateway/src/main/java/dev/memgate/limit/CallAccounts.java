package dev.memgate.limit;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.database.CachedLookups;
import dev.memgate.http.HeapShare;
import dev.memgate.http.HeldBytes;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Keeps what each member and team is using on this replica, and opens the {@link CallBill} of each request. */
@Component
public final class CallAccounts {

    /** A team has three times a member's rates, and the process more than three teams can spend. */
    private static final int TEAM_RATES = 3;

    private static final int PROCESS_RATES = 10;

    @RequiredArgsConstructor
    final class Account {
        final HeapShare heap;
        private final int multiple;
        private final String refusal;
        private final Map<CallRates.Kind, Bucket> buckets = new ConcurrentHashMap<>();

        /** Counts one call and gives the bucket that it came out of, or throws a 429 {@link Problem}. */
        Bucket count(CallRates.Kind kind) {
            long rate = multiple * rates.perMinute(kind);
            Bucket bucket = buckets.computeIfAbsent(kind, key -> fullBucket(Math.min(rate, Integer.MAX_VALUE)));
            ConsumptionProbe probe = bucket.tryConsumeAndReturnRemaining(1);
            if (!probe.isConsumed()) {
                String calls = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                String message = "%s limit of %d %s a minute.".formatted(refusal, rate, calls);
                throw Problem.retryLater(
                        CallError.RATE_LIMITED, message, Duration.ofNanos(probe.getNanosToWaitForRefill()));
            }
            return bucket;
        }
    }

    private final Cache<UUID, Account> members =
            CachedLookups.newCache().expireAfterAccess(Duration.ofHours(1)).build();
    private final Map<UUID, Account> teams = new ConcurrentHashMap<>();
    private final Account process = new Account(HeapShare.PROCESS, PROCESS_RATES, "The gateway is over its");
    private final CallRates rates;

    CallAccounts(CallRates rates, MeterRegistry meters) {
        this.rates = rates;
        Gauge.builder("memgate.held.bytes", HeapShare.PROCESS::held).register(meters);
    }

    /** Serves a request with its bill in the context. A member has one account, whichever team they call in. */
    public Mono<Void> billed(UUID memberId, UUID teamId, Mono<Void> request) {
        Account member = members.get(memberId, id -> new Account(HeapShare.ofMember(), 1, "You are over your"));
        Account team = teams.computeIfAbsent(
                teamId, id -> new Account(HeapShare.ofTeam(), TEAM_RATES, "Your team is over its"));
        return Mono.defer(
                () -> new CallBill(memberId, List.of(member, team, process), new HeldBytes(member.heap, team.heap))
                        .cover(request));
    }

    private static Bucket fullBucket(long perMinute) {
        return Bucket.builder()
                .withNanosecondPrecision()
                .addLimit(limit -> limit.capacity(perMinute).refillGreedy(perMinute, Duration.ofMinutes(1)))
                .build();
    }
}
