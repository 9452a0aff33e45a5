package dev.memgate.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Logs;
import dev.memgate.testing.Reply;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** One gateway with the default budget and breaker window, and an upstream of its own for each test. */
class UpstreamTroubleTest {

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Map<String, FakeUpstream> UPSTREAMS = Stream.of("hanging", "unpaid", "flooded", "crowded")
            .collect(Collectors.toMap(name -> name, name -> FakeUpstream.start("sm_key_of_" + name)));

    @AutoClose
    private static final Gateway GATEWAY = start();

    private static Gateway start() {
        var variables = new HashMap<>(Map.of(
                "MEMGATE_BREAKER_OPEN_FOR",
                "3s",
                "MEMGATE_OUTBOX_LONGEST_BACKOFF",
                "500ms",
                // Twice the default, so that a busy build machine does not look like a hang.
                "MEMGATE_RECALL_DEADLINE",
                "5s"));
        UPSTREAMS.forEach((name, upstream) -> {
            String prefix = "MEMGATE_UPSTREAMS_" + name.toUpperCase(Locale.ROOT);
            variables.put(prefix + "_URL", upstream.url());
            variables.put(prefix + "_KEY", "sm_key_of_" + name);
        });
        return Gateway.start(variables);
    }

    @AfterAll
    static void stopUpstreams() {
        UPSTREAMS.values().forEach(FakeUpstream::close);
        UPSTREAMS.values().forEach(upstream -> assertThat(upstream.refusals()).isEmpty());
    }

    @Test
    void withAHangingUpstreamEveryRecallIsAnsweredAndTheBreakerOpensAndClosesByItself() {
        FakeUpstream upstream = UPSTREAMS.get("hanging");
        Client ana = member("hanging", Map.of());
        List<String> tags = IntStream.range(0, 11).mapToObj(i -> "notes-" + i).toList();
        tags.forEach(tag -> save(ana, tag, "We deploy on Tuesdays."));
        await().atMost(PATIENCE).until(() -> upstream.documents().size() == tags.size());

        try (Fault hang = upstream.inject(Fault.hang().on(FakeUpstream.Request::isRecall))) {
            // The hang has no end of its own, so any answer is the deadline's doing.
            List<CompletableFuture<Reply>> profiles = tags.stream()
                    .map(tag -> ana.sendAsync("POST", "/v4/profile", Map.of("containerTag", tag)))
                    .toList();
            profiles.forEach(reply ->
                    assertUnavailable(reply.orTimeout(20, TimeUnit.SECONDS).join()));

            await().atMost(PATIENCE).until(() -> {
                double before = heldBackByBreaker();
                assertUnavailable(search(ana, "notes-0", "held back"));
                return heldBackByBreaker() > before;
            });
            assertThat(isBreaker("hanging.reads", "closed")).isFalse();
            assertThat(isBreaker("hanging.writes", "closed")).isTrue();
            save(ana, "notes-0", "Captures still get through.");
            await().atMost(PATIENCE).until(() -> upstream.documents().size() == tags.size() + 1);
        }

        var attempt = new AtomicInteger();
        await().atMost(PATIENCE)
                .until(() -> search(ana, "notes-0", "deploy " + attempt.incrementAndGet())
                                        .status()
                                == 200
                        && isBreaker("hanging.reads", "closed"));
        assertThat(search(ana, "notes-0", "deploy").expect(200).text()).contains("We deploy on Tuesdays.");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theOutboxHoldsThroughTheOperatorsProblemsAndEachRaisesItsOwnAlert(CapturedOutput log) {
        FakeUpstream upstream = UPSTREAMS.get("unpaid");
        Client ana = member("unpaid", Map.of());
        Stream.of(Fault.status(402), Fault.status(429).retryAfter(3), Fault.status(401), Fault.status(403))
                .forEach(fault -> upstream.inject(fault.onWrites().times(1)));

        save(ana, "notes", "We deploy on Tuesdays.");
        await().atMost(PATIENCE).until(() -> !upstream.documents().isEmpty());

        List<FakeUpstream.Request> writes = upstream.requests().stream()
                .filter(FakeUpstream.Request::isWrite)
                .toList();
        assertThat(writes).hasSize(5);
        assertThat(Duration.between(writes.get(1).time(), writes.get(2).time()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(3));
        for (String alert : List.of("credits_spent", "rate_limited", "key_rejected", "forbidden")) {
            assertThat(meters().get("memgate.upstream.alerts")
                            .tags("upstream", "unpaid", "alert", alert)
                            .counter()
                            .count())
                    .isOne();
            assertThat(Logs.written(log)).contains("Alert " + alert + " for upstream unpaid");
        }

        Map.of(401, "upstream_key_rejected", 402, "upstream_credits_spent", 403, "upstream_forbidden")
                .forEach((status, code) -> {
                    try (Fault fault = upstream.inject(Fault.status(status).on(FakeUpstream.Request::isRecall))) {
                        Reply reply = search(ana, "notes", "deploy " + status).expect(503);
                        assertThat(reply.json().path("code").asString()).isEqualTo(code);
                        assertThat(reply.text())
                                .contains("Your own token is fine")
                                .doesNotContain(FakeUpstream.ERROR_TEXT);
                    }
                });
        assertThat(Logs.written(log))
                .doesNotContain(
                        FakeUpstream.ERROR_TEXT,
                        "sm_key_of_",
                        upstream.documents().get(0).namespace());
    }

    @Test
    void aTeamFloodingAtAHundredTimesItsLimitLeavesAnotherTeamFullyServed() {
        Client flooder = member("flooded", Map.of("recallPerMinute", 10, "recallBurst", 10));

        List<Reply> flood = floodBesideAnotherTeam("flooded", flooder, 1000);

        assertRefusedAs("rate_limited", flood);
    }

    @Test
    void aTeamWithNoLimitToSpeakOfCannotSpendTheKeyForAnother() {
        Client flooder = member("crowded", Map.of("recallPerMinute", 10_000, "recallBurst", 10_000));

        List<Reply> flood = floodBesideAnotherTeam("crowded", flooder, 600);

        assertRefusedAs("upstream_budget_spent", flood);
    }

    /** Every query differs, so that the cache answers none. Gives the flooder's replies. */
    private static List<Reply> floodBesideAnotherTeam(String store, Client flooder, int calls) {
        Client neighbour = member(store, Map.of());
        save(flooder, "notes", "We flood on Mondays.");
        save(neighbour, "notes", "We deploy on Tuesdays.");
        await().atMost(PATIENCE).until(() -> UPSTREAMS.get(store).documents().size() == 2);

        var flood = new ArrayList<Reply>();
        for (int sent = 0; sent < calls; sent += 20) {
            List<CompletableFuture<Reply>> wave = IntStream.range(sent, sent + 20)
                    .mapToObj(i ->
                            flooder.sendAsync("POST", "/v4/search", Map.of("containerTag", "notes", "q", "flood " + i)))
                    .toList();
            assertThat(search(neighbour, "notes", "deploy " + sent).expect(200).text())
                    .contains("We deploy on Tuesdays.");
            wave.forEach(reply -> flood.add(reply.join()));
        }
        assertThat(UPSTREAMS.get(store).requests("\"query\":\"flood")).hasSize((int)
                flood.stream().filter(reply -> reply.status() != 429).count());
        return flood;
    }

    private static void assertRefusedAs(String code, List<Reply> flood) {
        assertThat(flood)
                .filteredOn(reply -> reply.status() == 429)
                .isNotEmpty()
                .allSatisfy(reply -> {
                    assertThat(reply.json().path("code").asString()).isEqualTo(code);
                    assertThat(Integer.parseInt(reply.header("Retry-After"))).isPositive();
                    // Or the SDK would sleep for that long inside a hook.
                    assertThat(reply.header("x-should-retry")).isEqualTo("false");
                });
    }

    private static void assertUnavailable(Reply reply) {
        assertThat(reply.expect(503).json().path("code").asString()).isEqualTo("upstream_unavailable");
        assertThat(reply.header("x-should-retry")).isEqualTo("false");
    }

    private static Client member(String store, Map<String, Integer> limits) {
        return GATEWAY.client(Admin.of(GATEWAY)
                .team(Map.of("store", store, "limits", limits))
                .member("ana")
                .token()
                .secret());
    }

    private static void save(Client member, String tag, String text) {
        member.post("/v3/documents", Map.of("containerTag", tag, "content", text))
                .expect(200);
    }

    private static Reply search(Client member, String tag, String query) {
        return member.post("/v4/search", Map.of("containerTag", tag, "q", query));
    }

    private static boolean isBreaker(String name, String state) {
        return meters().get("resilience4j.circuitbreaker.state")
                        .tags("name", name, "state", state)
                        .gauge()
                        .value()
                == 1;
    }

    private static double heldBackByBreaker() {
        return meters().counter(
                        "memgate.upstream.held.back", "upstream", "hanging", "lane", "recall", "reason", "breaker")
                .count();
    }

    private static MeterRegistry meters() {
        return GATEWAY.bean(MeterRegistry.class);
    }
}
