package dev.memgate.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.GatewayProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The drill of docs/development.md#the-fault-drill. Its size comes from the properties drill.captures and drill.kills. */
class FaultDrillIT {

    private static final int CAPTURES = Integer.getInteger("drill.captures", 300);
    private static final int KILLS = Integer.getInteger("drill.kills", 1);
    private static final long SEED = Long.getLong("drill.seed", 1);
    private static final int TEAMS = 3;
    private static final int MEMBERS_PER_TEAM = 4;
    private static final double SHARE_OF_FAULTS = 0.3;
    private static final Duration PATIENCE = Duration.ofMinutes(20);
    private static final String POLICY = """
            {"limits": {"recallPerMinute": 100000, "recallBurst": 10000, "teamRecallPerMinute": 100000}}""";

    @AutoClose
    private final FakeUpstream upstream = FakeUpstream.start();

    @AutoClose
    private final GatewayProcess gateway = GatewayProcess.start(Map.of(
            "MEMGATE_UPSTREAM_URL",
            upstream.url(),
            "MEMGATE_UPSTREAM_KEY",
            FakeUpstream.KEY,
            // Reading every document back takes a request each.
            "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
            "100000",
            "MEMGATE_RECALL_DEADLINE",
            "30s"));

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final Conversation.Counts counts = new Conversation.Counts();

    @Test
    void noAcknowledgedCaptureIsLostDuplicatedOrOutOfOrder() {
        List<Client> members = members();
        List<Conversation> conversations = IntStream.range(0, CAPTURES / Conversation.TURNS)
                .mapToObj(number -> new Conversation(number, counts))
                .toList();
        // One of each kind for certain, however small the drill.
        Stream.of(
                        Fault.storeThenReset(),
                        Fault.reset(),
                        Fault.status(503),
                        Fault.status(429).retryAfter(1))
                .forEach(fault -> upstream.inject(fault.onWrites().times(1)));
        Fault faults = upstream.inject(Fault.randomMix(SEED, SHARE_OF_FAULTS));

        Instant start = Instant.now();
        var unsent = new ConcurrentLinkedQueue<>(conversations);
        CompletableFuture<Void> sending = inParallel(members, member -> {
            for (Conversation next = unsent.poll(); next != null; next = unsent.poll()) {
                next.send(member);
            }
        });
        List<Long> queuedAtKills = killAtIntervals(sending);
        sending.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        Instant sent = Instant.now();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> queued() == 0);
        Instant drained = Instant.now();
        faults.close();

        List<FakeUpstream.Document> stored = upstream.documents();
        Map<String, List<String>> arrived = stored.stream()
                .map(FakeUpstream.Document::content)
                .collect(Collectors.groupingBy(Conversation::nameIn));
        assertThat(stored).hasSize(counts.acknowledged.get());
        conversations.forEach(each -> assertThat(arrived.get(each.name())).isEqualTo(each.turns()));
        conversations.forEach(each -> assertThat(each.readBack()).isEqualTo(each.turns()));
        assertThat(upstream.refusals()).isEmpty();
        assertThat(gateway.sql("select id from outbox")).as("dead letters").isEmpty();
        assertThat(upstream.faultsMet()).containsOnlyKeys("429", "503", "RESET", "STORE_THEN_RESET");

        System.out.printf(
                """
                Fault drill passed (seed %d)
                  captures acknowledged:      %d in %d documents
                  client retries:             %d
                  queued at each kill -9:     %s
                  upstream requests:          %d writes
                  faults met:                 %s
                  captures sent again:        %d
                  seconds to send, to drain:  %d, %d
                """,
                SEED,
                counts.acknowledged.get(),
                conversations.size(),
                counts.retries.get(),
                queuedAtKills,
                upstream.requests().stream()
                        .filter(FakeUpstream.Request::isWrite)
                        .count(),
                upstream.faultsMet(),
                stored.stream().filter(document -> document.writes() > 1).count(),
                Duration.between(start, sent).toSeconds(),
                Duration.between(sent, drained).toSeconds());
    }

    private List<Client> members() {
        var members = new ArrayList<Client>();
        for (int t = 0; t < TEAMS; t++) {
            Admin.TestTeam team = new Admin(gateway.admin()).team(POLICY);
            for (int m = 0; m < MEMBERS_PER_TEAM; m++) {
                members.add(gateway.client(team.member("member-" + m).token().secret()));
            }
        }
        return members;
    }

    private CompletableFuture<Void> inParallel(List<Client> members, Consumer<Client> work) {
        return CompletableFuture.allOf(members.stream()
                .map(member -> CompletableFuture.runAsync(() -> work.accept(member), threads))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Gives the number of captures that each kill left undelivered. */
    private List<Long> killAtIntervals(CompletableFuture<Void> sending) {
        var queuedAtKills = new ArrayList<Long>();
        for (int kill = 1; kill <= KILLS; kill++) {
            int due = CAPTURES * kill / (KILLS + 1);
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> counts.acknowledged.get() >= due || sending.isDone());
            gateway.kill();
            queuedAtKills.add(queued());
            gateway.restart();
        }
        return queuedAtKills;
    }

    private long queued() {
        return (Long) gateway.sql("select count(*) from outbox where dead_reason is null")
                .get(0)
                .get("count");
    }
}
