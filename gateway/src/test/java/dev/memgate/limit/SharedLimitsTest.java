package dev.memgate.limit;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.memgate.identity.Caller;
import dev.memgate.jobs.JobScheduler;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policy;
import dev.memgate.settings.BadSetting;
import dev.memgate.team.Role;
import dev.memgate.testing.Ports;
import dev.memgate.testing.Redis;
import dev.memgate.testing.Relay;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** The limits of several replicas against a real server. ReplicasIT shows the same through whole gateways. */
class SharedLimitsTest {

    private static final Duration PATIENT = Duration.ofSeconds(30);

    @AutoClose
    private static Redis server;

    private final List<Replica> started = new ArrayList<>();
    private final List<JobScheduler> schedulers = new ArrayList<>();
    private final String key = UUID.randomUUID().toString();
    private final UUID team = UUID.randomUUID();
    private final Caller ana = member();

    private record Replica(SharedRedis redis, MeterRegistry meters, RecallLimits limits, UpstreamBudget budget) {

        double redisUp() {
            return meters.get("memgate.redis.up").gauge().value();
        }
    }

    @BeforeAll
    static void start() {
        server = Redis.start();
    }

    @AfterEach
    void stop() {
        schedulers.forEach(JobScheduler::stop);
        started.forEach(replica -> replica.redis().close());
    }

    @Test
    void aMembersBurstIsSpentOnceAndARefusalCostsTheTeamNothing() {
        List<Replica> all = replicas(3);
        Policy.Limits policy = policy(10, 1000);

        assertThat(passed(all, 60, replica -> replica.limits().admit(ana, policy)))
                .isEqualTo(10);

        Problem refusal = catchThrowableOfType(
                Problem.class, () -> replica().limits().admit(ana, policy).block());
        assertThat(refusal.message()).startsWith("You are over");
        assertThat(refusal.retryAfter()).isPositive().isLessThanOrEqualTo(Duration.ofMinutes(1));
        assertThat(passed(all, 60, replica -> replica.limits().admit(ana, policy(25, 1000))))
                .as("after the burst was raised")
                .isEqualTo(15);
    }

    @Test
    void aTeamsLimitIsSpentOnce() {
        List<Replica> all = replicas(2);

        assertThat(passed(all, 20, replica -> replica.limits().admit(member(), policy(10, 2))))
                .isEqualTo(2);
        assertThatThrownBy(() -> replica().limits().admit(ana, policy(10, 2)).block())
                .isInstanceOfSatisfying(
                        Problem.class, refusal -> assertThat(refusal.message()).startsWith("Your team"));
    }

    @Test
    void replicasThatRaceForAKeyGetWhatOneAloneWould() {
        List<Replica> all = replicas(3);

        assertThat(passed(all, 1500, replica -> replica.budget().spend(team, BudgetLane.RECALL, Context.empty())))
                .isEqualTo(400);
        UUID newcomer = UUID.randomUUID();
        assertThat(passed(all, 300, replica -> replica.budget().spend(newcomer, BudgetLane.RECALL, Context.empty())))
                .isEqualTo(80);

        Replica latecomer = replica();
        assertThat(passed(
                        List.of(latecomer),
                        20,
                        replica -> replica.budget().spend(team, BudgetLane.RECALL, Context.empty())))
                .isZero();
        assertThat(latecomer.budget().used(BudgetLane.RECALL)).isEqualTo(480);
    }

    @Test
    void recallElsewhereLeavesTheDeliveringReplicaItsFloor() {
        Replica delivering = replica();
        delivering.budget().spend(team, BudgetLane.WRITE, Context.empty()).block();

        assertThat(passed(
                        replicas(1),
                        600,
                        replica -> replica.budget().spend(UUID.randomUUID(), BudgetLane.RECALL, Context.empty())))
                .isEqualTo(425);
        assertThat(passed(
                        List.of(delivering),
                        100,
                        replica -> replica.budget().spend(team, BudgetLane.WRITE, Context.empty())))
                .isEqualTo(59);
    }

    @Test
    void anUpstreams429PausesEveryReplica() {
        Replica other = replica();
        replica().budget().pause(BudgetLane.RECALL, Duration.ofMinutes(10));

        eventually(() -> assertThatThrownBy(() -> other.budget()
                        .spend(team, BudgetLane.RECALL, Context.empty())
                        .block())
                .isInstanceOfSatisfying(
                        Problem.class,
                        refusal -> assertThat(refusal.retryAfter()).isGreaterThan(Duration.ofMinutes(5))));
    }

    @Test
    void aSilentServerIsGivenUpOnAndTheReplicaCarriesOnFromWhatItKnew() throws IOException {
        try (var relay = new Relay("127.0.0.1", server.port())) {
            Replica cutOff = connected(replica(Redis.url(relay.port()), Duration.ofSeconds(1)));
            passed(replicas(1), 390, replica -> replica.budget().spend(team, BudgetLane.RECALL, Context.empty()));
            eventually(() -> assertThat(cutOff.budget().used(BudgetLane.RECALL)).isEqualTo(390));

            relay.swallow();
            assertThat(passed(
                            List.of(cutOff),
                            30,
                            replica -> replica.budget().spend(team, BudgetLane.RECALL, Context.empty())))
                    .isEqualTo(10);
            assertThat(passed(List.of(cutOff), 30, replica -> replica.limits().admit(ana, policy(10, 1000))))
                    .isEqualTo(10);
            assertThat(cutOff.redisUp()).isZero();

            relay.pass();
            eventually(() -> assertThat(cutOff.redisUp()).isOne());
        }
    }

    @Test
    void aReplicaStartsWithoutItsServerButNotWithAWrongPassword() {
        assertThat(replica(Redis.url(Ports.free()), PATIENT).redisUp()).isZero();

        for (String credentials : List.of(":not-the-password@", "")) {
            assertThatThrownBy(() -> replica("redis://" + credentials + "127.0.0.1:" + server.port(), PATIENT))
                    .isInstanceOf(BadSetting.class)
                    .hasMessageContaining("MEMGATE_REDIS_URL")
                    .hasMessageNotContaining("not-the-password");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cache:6379",
                "http://:hunter2@cache",
                "redis://:hunter2@",
                "redis://:hunter2 x@cache",
                "redis://:hunter2#1@cache",
                "redis://:hunter2/1@cache",
                "redis://:hunter2@cache:port",
                "redis://:hunter2@cache:99999",
                "redis://:hunter2@cache/first",
                "redis-sentinel://:hunter2@cache"
            })
    void aMalformedUrlIsNamedAndNotQuoted(String url) {
        assertThatThrownBy(() -> new RedisSettings(url, PATIENT))
                .hasMessageStartingWith("MEMGATE_REDIS_URL must")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aUrlMayHaveCapitalsUnderscoresAUserAndAnEncodedPassword() {
        var address = RedisSettings.parse("REDISS://gateway:p%40ss%2Fw+rd@team_cache:6380/2");

        assertThat(List.<Object>of(address.isSsl(), address.getHost(), address.getPort(), address.getDatabase()))
                .containsExactly(true, "team_cache", 6380, 2);
        var credentials = address.getCredentialsProvider().resolveCredentials().block();
        assertThat(credentials.getUsername()).isEqualTo("gateway");
        assertThat(new String(credentials.getPassword())).isEqualTo("p@ss/w+rd");
    }

    /** Makes the attempts all at once, spread over the replicas. */
    private static long passed(List<Replica> replicas, int attempts, Function<Replica, Mono<Void>> attempt) {
        return Flux.range(0, attempts)
                .flatMap(number -> Mono.defer(() -> attempt.apply(replicas.get(number % replicas.size())))
                        .subscribeOn(Schedulers.parallel())
                        .thenReturn(number)
                        .onErrorComplete(Problem.class))
                .count()
                .block();
    }

    private List<Replica> replicas(int count) {
        return Flux.range(0, count).map(number -> replica()).collectList().block();
    }

    private Replica replica() {
        return connected(replica(server.url(), PATIENT));
    }

    /** On a busy machine the first attempt can time out, and the replica would count by itself. */
    private static Replica connected(Replica replica) {
        eventually(() -> assertThat(replica.redisUp()).isOne());
        return replica;
    }

    private Replica replica(String url, Duration timeout) {
        var meters = new SimpleMeterRegistry();
        var redis = new SharedRedis(new RedisSettings(url, timeout), meters);
        // Time stands still in the budget, so that a slow machine frees none of it.
        var replica = new Replica(
                redis,
                meters,
                new RecallLimits(Clock.systemUTC(), meters, redis),
                new UpstreamBudget(key, 500, () -> 0, redis));
        started.add(replica);
        var scheduler = new JobScheduler(List.of(redis), lock -> false);
        scheduler.start();
        schedulers.add(scheduler);
        return replica;
    }

    /** One token a minute comes back, which is none while a test runs. */
    private static Policy.Limits policy(int burst, int teamPerMinute) {
        return new Policy.Limits(1, burst, teamPerMinute, 1, 1);
    }

    private Caller member() {
        return new Caller(
                team, "team", UUID.randomUUID(), "name", null, Role.MEMBER, UUID.randomUUID(), "cli", "laptop");
    }
}
