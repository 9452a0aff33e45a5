package dev.memgate.limit;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.database.CachedLookups;
import dev.memgate.http.HeldBytes;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Keeps what each member and team is using on this replica, and opens the {@link CallBill} of each request. */
@Component
public final class CallAccounts {

    /** A team's rates and the process's, as multiples of a member's. Three teams cannot spend the process's. */
    private static final int TEAM_RATE = 3;

    private static final int PROCESS_RATE = 10;

    final class Account {
        final HeldBytes.Share bytes;
        private final String holder;
        private final int multiple;
        private final Map<CallRate, Bucket> buckets = new ConcurrentHashMap<>();

        private Account(String holder, int multiple, HeldBytes.Share bytes) {
            this.holder = holder;
            this.multiple = multiple;
            this.bytes = bytes;
        }

        private long perMinute(CallRate rate) {
            return Math.min(Integer.MAX_VALUE, multiple * rate.perMinute(settings));
        }

        private Bucket bucket(CallRate rate) {
            return buckets.computeIfAbsent(
                    rate,
                    key -> Bucket.builder()
                            .withNanosecondPrecision()
                            .addLimit(limit -> limit.capacity(perMinute(rate))
                                    .refillGreedy(perMinute(rate), Duration.ofMinutes(1)))
                            .build());
        }
    }

    private final Cache<UUID, Account> members =
            CachedLookups.newCache().expireAfterAccess(Duration.ofHours(1)).build();
    private final Map<UUID, Account> teams = new ConcurrentHashMap<>();
    private final Account process = new Account("The gateway is over its", PROCESS_RATE, HeldBytes.Share.PROCESS);
    private final RateSettings settings;

    CallAccounts(RateSettings settings, MeterRegistry meters) {
        this.settings = settings;
        Gauge.builder("memgate.held.bytes", HeldBytes.Share.PROCESS::held).register(meters);
    }

    /** Serves a request with its bill in the context. A member has one account, whichever team they call in. */
    public Mono<Void> billed(UUID memberId, UUID teamId, Mono<Void> request) {
        Account member = members.get(memberId, id -> new Account("You are over your", 1, HeldBytes.Share.ofMember()));
        Account team = teams.computeIfAbsent(
                teamId, id -> new Account("Your team is over its", TEAM_RATE, HeldBytes.Share.ofTeam()));
        return Mono.defer(() -> new CallBill(memberId, List.of(member, team, process)).cover(request));
    }

    /** Counts one call in every account, or throws a 429 {@link Problem} and counts it in none. */
    static void count(CallRate rate, List<Account> accounts) {
        for (int i = 0; i < accounts.size(); i++) {
            Account account = accounts.get(i);
            ConsumptionProbe probe = account.bucket(rate).tryConsumeAndReturnRemaining(1);
            if (!probe.isConsumed()) {
                accounts.subList(0, i).forEach(counted -> counted.bucket(rate).addTokens(1));
                throw Problem.retryLater(
                        CallError.RATE_LIMITED,
                        "%s limit of %d %s a minute.".formatted(account.holder, account.perMinute(rate), rate.plural),
                        Duration.ofNanos(probe.getNanosToWaitForRefill()));
            }
        }
    }
}
