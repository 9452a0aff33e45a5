package dev.memgate.audit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.memgate.http.RequestOrigin;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts what would flood the log if each case were an event, in bounded memory, and sums it up now and then. */
final class RefusalCounts {

    static final int REFUSAL_BURST = 100;
    private static final int REFUSALS_PER_MINUTE = 10;
    private static final int MAX_REFUSAL_KINDS = 10_000;
    private static final int MAX_NAMED = 20;

    private final Cache<Refusal, Bucket> allowances = Caffeine.newBuilder()
            .maximumSize(MAX_REFUSAL_KINDS)
            .expireAfterAccess(Duration.ofMinutes(REFUSAL_BURST / REFUSALS_PER_MINUTE))
            .build();
    private final Map<Refusal, Long> refusals = new HashMap<>();
    private final Map<String, Long> unauthenticated = new HashMap<>();
    private final Set<String> addresses = new HashSet<>();
    private final Set<AuditActor> refusedTokens = new HashSet<>();

    /** Each kind has an allowance of its own, so a flood of one cannot hide another. */
    private record Refusal(AuditActor actor, String action, String outcome) {
        static Refusal of(AuditEvent event) {
            return new Refusal(event.actor(), event.action(), event.outcome());
        }

        AuditEvent summary(Map<String, String> counts) {
            return AuditEvent.of(RequestOrigin.gateway(), actor, action, outcome, List.of(), counts);
        }
    }

    synchronized void countUnauthenticated(@Nullable String address, String code) {
        unauthenticated.merge("count", 1L, Long::sum);
        unauthenticated.merge("code." + code, 1L, Long::sum);
        boolean named = address != null
                && (addresses.contains(address) || (addresses.size() < MAX_NAMED && addresses.add(address)));
        unauthenticated.merge(named ? "address." + address : "address.other", 1L, Long::sum);
    }

    /** Counts the event if it is one refusal too many. */
    boolean absorbs(AuditEvent event) {
        return isBareRefusal(event)
                && !allowances.get(Refusal.of(event), kind -> allowance()).tryConsume(1)
                && count(Refusal.of(event));
    }

    /** Counts the event, unless it is its token's first since the last drain. With no room, it is counted anonymously. */
    synchronized boolean absorbsRefusedToken(AuditEvent event) {
        if (refusedTokens.size() < MAX_REFUSAL_KINDS && refusedTokens.add(event.actor())) {
            return false;
        }
        if (!counts(event)) {
            countUnauthenticated(event.origin().address(), event.outcome());
        }
        return true;
    }

    /** Counts the refusal whatever its allowance, if there is room to. */
    boolean counts(AuditEvent event) {
        return isBareRefusal(event) && count(Refusal.of(event));
    }

    boolean counts(AuditActor actor, String action, String outcome) {
        return count(new Refusal(actor, action, outcome));
    }

    /** An event that returned or changed anything is never only counted. */
    private static boolean isBareRefusal(AuditEvent event) {
        return !event.outcome().equals(AuditEvent.OK)
                && event.changed().isEmpty()
                && event.returned().isEmpty()
                && event.unattributedSides().isEmpty();
    }

    /** What was counted since the last call, as events. */
    synchronized List<AuditEvent> drain() {
        var summaries = new ArrayList<AuditEvent>();
        if (!unauthenticated.isEmpty()) {
            var details = new HashMap<String, String>();
            unauthenticated.forEach((key, count) -> details.put(key, count.toString()));
            var strangers = new Refusal(AuditActor.named("unauthenticated"), "call.unauthenticated", "unauthenticated");
            summaries.add(strangers.summary(details));
        }
        refusals.forEach((refusal, count) -> summaries.add(refusal.summary(Map.of("count", count.toString()))));
        refusedTokens.clear();
        unauthenticated.clear();
        addresses.clear();
        refusals.clear();
        return summaries;
    }

    private synchronized boolean count(Refusal refusal) {
        if (refusals.size() >= MAX_REFUSAL_KINDS && !refusals.containsKey(refusal)) {
            return false;
        }
        refusals.merge(refusal, 1L, Long::sum);
        return true;
    }

    private static Bucket allowance() {
        return Bucket.builder()
                .addLimit(
                        limit -> limit.capacity(REFUSAL_BURST).refillGreedy(REFUSALS_PER_MINUTE, Duration.ofMinutes(1)))
                .build();
    }
}
