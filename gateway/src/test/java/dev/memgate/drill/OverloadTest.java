package dev.memgate.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.http.EventLoops;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A gateway that is short of CPU: a task that spins takes up most of every turn of its event loops. */
class OverloadTest {

    private static final Duration SPIN = Duration.ofMillis(150);

    /** In the six seconds that they may wait, a loop this slow begins at most 108. */
    private static final int RECALLS_FOR_EACH_LOOP = 150;

    @AutoClose
    private final FakeUpstream upstream = FakeUpstream.start();

    @AutoClose
    private final Gateway gateway = Gateway.start(Map.of(
            "MEMGATE_UPSTREAM_URL",
            upstream.url(),
            "MEMGATE_UPSTREAM_KEY",
            FakeUpstream.KEY,
            "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
            "1000000",
            "MEMGATE_RECALL_DEADLINE",
            "10s"));

    @Test
    void recallsThatCannotBeServedAreRefusedWhileCapturesAreKept() {
        Admin.TestTeam team = Admin.of(gateway).team(Map.of("limits", Map.of("recallBurst", 100_000)));
        Agent ana = Agent.of(gateway, team.member("ana"));
        ana.delivered(ana.save("main", "quince"));
        assertThat(ana.recall("main", "quince")).containsExactly("quince");

        List<Future<?>> hogs = new ArrayList<>();
        for (EventExecutor loop : EventLoops.all()) {
            hogs.add(loop.scheduleWithFixedDelay(OverloadTest::spin, 0, 1, TimeUnit.NANOSECONDS));
        }
        List<Reply> recalls;
        try {
            List<CompletableFuture<Reply>> flood = IntStream.range(0, RECALLS_FOR_EACH_LOOP * hogs.size())
                    .mapToObj(i ->
                            ana.http().sendAsync("POST", "/v4/search", Map.of("containerTag", "main", "q", query(i))))
                    .toList();
            ana.save("notes", "medlar");
            recalls = flood.stream().map(CompletableFuture::join).toList();
        } finally {
            hogs.forEach(hog -> hog.cancel(false));
        }

        assertThat(recalls).map(Reply::status).containsOnly(200, 503);
        for (int i = 0; i < recalls.size(); i++) {
            Reply reply = recalls.get(i);
            if (reply.status() == 503) {
                assertThat(reply.json().path("code").asString()).isEqualTo("busy");
                assertThat(reply.header("retry-after")).isEqualTo("1");
                assertThat(reply.header("x-should-retry")).isEqualTo("false");
                assertThat(upstream.requests(query(i))).isEmpty();
            }
        }
        Agent.eventually(() -> assertThat(ana.recall("notes", "medlar")).containsExactly("medlar"));

        gateway.restart();
        assertThat(Events.of(gateway, AuditSearchTerm.OUTCOME, "busy"))
                .as("sums, of which there are two if a minute ended")
                .hasSizeBetween(1, 2)
                .satisfies(sums -> assertThat(sums.stream()
                                .mapToLong(sum -> Long.parseLong(
                                        sum.path("details").path("count").asString()))
                                .sum())
                        .isEqualTo(recalls.stream()
                                .filter(reply -> reply.status() == 503)
                                .count()));
    }

    private static String query(int number) {
        return "quince " + number + " jam";
    }

    private static void spin() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < SPIN.toNanos()) {}
    }
}
