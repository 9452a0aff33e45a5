package dev.memgate.limit;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.memgate.database.CachedLookups;
import dev.memgate.identity.Caller;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policy;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.TokensInheritanceStrategy;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Token buckets for recall: one for each member of a team, and one for the team. A call must pass this replica's own,
 * which keep a flood away from Redis and stand in while that is down, and then those that all replicas share.
 */
@Component
public final class RecallLimits {

    private static final int MAX_BUCKETS = 100_000;
    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** A script, because Bucket4j's Redis backend takes two round trips for each bucket and retries under contention. */
    private static final SharedRedis.Script TAKE_TOKEN = SharedRedis.Script.named("take-token.lua");

    private record Holder(UUID teamId, @Nullable UUID memberId) {

        String redisKey() {
            return "memgate:recall:" + teamId + (memberId == null ? "" : ":" + memberId);
        }
    }

    private record Rate(int perMinute, int burst) {

        BucketConfiguration configuration() {
            return BucketConfiguration.builder()
                    .addLimit(limit -> limit.capacity(burst).refillGreedy(perMinute, MINUTE))
                    .build();
        }

        /** After this long a bucket is full again, so forgetting it changes nothing. */
        Duration timeToFill() {
            return Duration.ofMinutes(burst / perMinute + 1L);
        }
    }

    private record Allowance(Rate rate, Bucket bucket) {}

    private final Cache<Holder, Allowance> allowances = CachedLookups.newCache()
            .maximumSize(MAX_BUCKETS)
            .expireAfter(Expiry.<Holder, Allowance>accessing(
                    (holder, allowance) -> allowance.rate().timeToFill()))
            .build();
    private final TimeMeter time;
    private final MeterRegistry meters;
    private final SharedRedis redis;

    RecallLimits(Clock clock, MeterRegistry meters, SharedRedis redis) {
        this.redis = redis;
        this.meters = meters;
        this.time = new TimeMeter() {
            @Override
            public long currentTimeNanos() {
                return TimeUnit.MILLISECONDS.toNanos(clock.millis());
            }

            @Override
            public boolean isWallClockBased() {
                return true;
            }
        };
    }

    /** Counts one recall, or fails with a 429 {@link Problem}. A refused call costs no bucket anything. */
    public Mono<Void> admit(Caller caller, Policy.Limits limits) {
        var member = new Holder(caller.teamId(), caller.memberId());
        var memberRate = new Rate(limits.recallPerMinute(), limits.recallBurst());
        Bucket own = bucket(member, memberRate);
        ConsumptionProbe probe = own.tryConsumeAndReturnRemaining(1);
        if (!probe.isConsumed()) {
            return refusal(caller, member, memberRate, Duration.ofNanos(probe.getNanosToWaitForRefill()));
        }
        var team = new Holder(caller.teamId(), null);
        var teamRate = new Rate(limits.teamRecallPerMinute(), limits.teamRecallPerMinute());
        Bucket teams = bucket(team, teamRate);
        probe = teams.tryConsumeAndReturnRemaining(1);
        if (!probe.isConsumed()) {
            own.addTokens(1);
            return refusal(caller, team, teamRate, Duration.ofNanos(probe.getNanosToWaitForRefill()));
        }
        if (!redis.isUp()) {
            return Mono.empty();
        }
        return redis.run(
                        TAKE_TOKEN,
                        List.of(member.redisKey(), team.redisKey()),
                        memberRate.perMinute(),
                        memberRate.burst(),
                        teamRate.perMinute(),
                        teamRate.burst())
                .filter(reply -> (Long) reply.get(0) > 0)
                .flatMap(empty -> {
                    own.addTokens(1);
                    teams.addTokens(1);
                    var wait = Duration.ofMillis((Long) empty.get(1));
                    return (Long) empty.get(0) == 1
                            ? refusal(caller, member, memberRate, wait)
                            : refusal(caller, team, teamRate, wait);
                });
    }

    private Bucket bucket(Holder holder, Rate rate) {
        Allowance present = allowances.getIfPresent(holder);
        if (present != null && present.rate().equals(rate)) {
            return present.bucket();
        }
        return requireNonNull(allowances.asMap().compute(holder, (key, known) -> {
                    if (known == null) {
                        return new Allowance(rate, fullBucket(rate));
                    }
                    if (!known.rate().equals(rate)) {
                        // Additive, so that an owner who raises a limit sees the effect at once.
                        known.bucket().replaceConfiguration(rate.configuration(), TokensInheritanceStrategy.ADDITIVE);
                        return new Allowance(rate, known.bucket());
                    }
                    return known;
                }))
                .bucket();
    }

    private Bucket fullBucket(Rate rate) {
        return Bucket.builder()
                .withCustomTimePrecision(time)
                .addLimit(rate.configuration().getBandwidths()[0])
                .build();
    }

    private Mono<Void> refusal(Caller caller, Holder holder, Rate rate, Duration wait) {
        boolean team = holder.memberId() == null;
        meters.counter("memgate.recall.limited", "team", caller.teamName(), "limit", team ? "team" : "member")
                .increment();
        return Mono.error(Problem.retryLater(
                CallError.RATE_LIMITED,
                "%s limit of %d recalls a minute."
                        .formatted(team ? "Your team is over its" : "You are over your", rate.perMinute()),
                wait));
    }
}
