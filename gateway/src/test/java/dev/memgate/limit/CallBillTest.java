package dev.memgate.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.audit.AuditQuery;
import dev.memgate.audit.AuditSearch;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.memory.Problem;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The rates and upstream calls on a request's bill. SmallHeapIT has its bytes. */
class CallBillTest {

    private static final int API_CALLS = 30;

    @AutoClose
    private static final FakeUpstream UPSTREAM = FakeUpstream.start();

    @AutoClose
    private static final Gateway GATEWAY = Gateway.start(Map.of(
            "MEMGATE_UPSTREAM_URL",
            UPSTREAM.url(),
            "MEMGATE_UPSTREAM_KEY",
            FakeUpstream.KEY,
            "MEMGATE_RECALL_DEADLINE",
            "20s",
            "MEMGATE_LIMIT_API_CALLS_PER_MINUTE",
            Integer.toString(API_CALLS)));

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();

    @Test
    void aFloodOfEmptyChangesIsRefusedAndMostlyOnlyCountedWhileCapturesGoOn() {
        Agent ana = Agent.of(GATEWAY, team.member("ana"));

        List<Reply> replies =
                IntStream.range(0, 400)
                        .mapToObj(i -> ana.http().sendAsync("PATCH", "/v3/settings", "{}"))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();

        assertThat(replies)
                .map(Reply::status)
                .containsOnly(200, 429)
                .filteredOn(status -> status == 200)
                .hasSizeBetween(120, 200);
        assertThat(replies)
                .filteredOn(reply -> reply.status() == 429)
                .allSatisfy(refusal -> assertThat(refusal.header("retry-after")).isNotNull());
        ana.save("main", "A capture has its own allowance.");
        Agent.of(GATEWAY, team.member("bo")).http().patch("/v3/settings", "{}").expect(200);
        AuditQuery ofTeam = AuditQuery.ALL.with(AuditSearchTerm.TEAM, team.id().toString());
        assertThat(GATEWAY.bean(AuditSearch.class)
                        .page(ofTeam, null, 1000)
                        .block()
                        .events())
                .hasSizeBetween(120, 320);
    }

    @Test
    void aPersonsCallsToTheAdminApiAreLimitedAndTheirTeammatesAreNot() {
        Client ana = team.person("Ana", "reader").api();
        Client bo = team.person("Bo", "reader").api();

        assertThat(IntStream.range(0, 2 * API_CALLS)
                        .mapToObj(i -> ana.get("/api/me").status()))
                .containsOnly(200, 429);
        bo.get("/api/me").expect(200);
    }

    @Test
    void aTeamAndTheProcessHaveRatesOfTheirOwn() {
        var accounts = new CallAccounts(new CallRates(1, 1), new SimpleMeterRegistry());
        Predicate<UUID> admitsANewMemberOf = teamId ->
                Boolean.TRUE.equals(accounts.billed(UUID.randomUUID(), teamId, CallBill.count(CallRates.Kind.CHANGES))
                        .thenReturn(true)
                        .onErrorReturn(Problem.class, false)
                        .block());

        assertThat(Stream.generate(team::id).limit(20).filter(admitsANewMemberOf))
                .hasSize(3);
        assertThat(Stream.generate(UUID::randomUUID).limit(20).filter(admitsANewMemberOf))
                .hasSize(7);
    }

    @Test
    void eachStepOfARequestMayMakeOnlySoManyUpstreamCalls() {
        var meters = new SimpleMeterRegistry();
        var budget = new UpstreamBudget(
                "key",
                100_000,
                System::nanoTime,
                new SharedRedis(new RedisSettings(null, Duration.ofSeconds(1)), meters));
        Mono<Void> greedy = CallBill.seeThrough(Flux.range(0, 500)
                        .concatMap(i -> Mono.deferContextual(bill -> budget.spend(team.id(), BudgetLane.RECALL, bill)))
                        .then())
                .onErrorComplete(Problem.class);
        Mono<Void> declared =
                CallBill.seeThrough(CallBill.expectUpstreamCalls(500).then(greedy));

        Mono<Void> request = GATEWAY.bean(CallAccounts.class)
                .billed(UUID.randomUUID(), team.id(), greedy.then(greedy).then(declared));

        assertThatThrownBy(request::block).hasMessageContaining("at most 125 times");
        assertThat(budget.used(BudgetLane.RECALL)).isEqualTo(2 * CallBill.MOST_UPSTREAM_CALLS);
    }

    @Test
    void aDryRunOfFiveHundredIdsDoesNotSpendTheKeysMinute() {
        Agent ana = Agent.of(GATEWAY, team.member("ana"));
        String word = Agent.marker();
        ana.delivered(ana.save(Agent.REPOSITORY, word));
        String id = ana.hits(Agent.REPOSITORY, word).get(0).path("id").asString();
        List<String> ids =
                IntStream.range(0, 500).mapToObj(i -> id + "missing" + i).toList();

        int before = UPSTREAM.requests().size();

        Agent.of(GATEWAY, team.member("rae", "reader"))
                .http()
                .post(
                        "/v4/memories/forget-matching",
                        Map.of("containerTag", Agent.REPOSITORY, "ids", ids, "dryRun", true))
                .expect(200);

        assertThat(UPSTREAM.requests().size() - before).isLessThan(10);
        assertThat(ana.recall(Agent.REPOSITORY, "the " + word)).containsExactly(word);
    }
}
