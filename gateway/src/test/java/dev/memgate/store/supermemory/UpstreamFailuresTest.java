package dev.memgate.store.supermemory;

import static dev.memgate.store.supermemory.Rig.problem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.store.StoreFailure;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class UpstreamFailuresTest {

    @AutoClose
    private final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({
        "500, UPSTREAM_UNAVAILABLE, true",
        "503, UPSTREAM_UNAVAILABLE, true",
        "408, UPSTREAM_UNAVAILABLE, true",
        "200, UPSTREAM_UNAVAILABLE, true",
        "409, UPSTREAM_UNAVAILABLE, false",
        "404, UPSTREAM_UNAVAILABLE, false",
        "410, UPSTREAM_UNAVAILABLE, false",
        "400, UPSTREAM_REFUSED, false",
        "413, UPSTREAM_REFUSED, false",
        "422, UPSTREAM_REFUSED, false",
        "401, UPSTREAM_KEY_REJECTED, false",
        "402, UPSTREAM_CREDITS_SPENT, false",
        "403, UPSTREAM_FORBIDDEN, false",
        "429, UPSTREAM_BUDGET_SPENT, false"
    })
    void eachStatusHasItsCodeAndOnlyTheUpstreamsOwnFailuresOpenTheBreaker(int status, CallError code, boolean opens) {
        rig.fake.inject(Fault.status(status).onWrites());

        for (int call = 0; call < 12; call++) {
            Problem problem = problem(rig.write());
            assertThat(problem.error()).isEqualTo(code);
            assertThat(problem.message()).doesNotContain(FakeUpstream.ERROR_TEXT, rig.side.namespace());
            rig.time.addSeconds(10);
        }

        assertThat(rig.isOpen("default.writes")).isEqualTo(opens);
        assertThat(rig.fake.requests()).hasSize(opens ? 10 : 12);
        assertThat(rig.search("reads have a breaker of their own").block()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | <html>Sign in to the proxy</html>
            200 | {}
            200 | {"results": {}}
            200 | {"results": [{"id": "m1", "similarity": 1}]}
            200 | {"results": [], "total":
            200 | {"results": [
            200 | {"results": []} {"results": []}
            200 | [{"results": []}]
            200 | {"results": [null]}
            200 | {"results": [{"id": "m1", "memory": "text", "similarity": "high"}]}
            204 | ''
            404 | <html>Not found</html>
            404 | {"error": "Not found", "message": "No such route", "documentation": "/docs"}
            """)
    void aReplyThatIsNotSupermemorysNeverReadsAsAnEmptyPool(int status, String body) {
        rig.fake.inject(Fault.reply(status, body));

        assertThat(problem(rig.search("anything")).error()).isEqualTo(CallError.UPSTREAM_UNAVAILABLE);
    }

    @Test
    void aRedirectIsNotFollowed() {
        rig.fake.inject(Fault.status(307).header("Location", rig.fake.url() + "/elsewhere"));

        assertThat(problem(rig.search("anything")).error()).isEqualTo(CallError.UPSTREAM_UNAVAILABLE);
        assertThat(rig.fake.requests()).hasSize(1);
    }

    @Test
    void aReplyIsBounded() {
        rig.fake.inject(
                Fault.reply(200, "{\"results\": []}" + " ".repeat(8 << 20)).times(1));

        assertThat(problem(rig.search("anything")).error()).isEqualTo(CallError.UPSTREAM_REPLY_TOO_LARGE);
        assertThat(rig.search("anything").block()).isEmpty();
    }

    @Test
    void aHangCountsAgainstTheBreakerEvenWhenTheCallerHasLeft() {
        try (var quick = new Rig(500, Duration.ofMillis(300))) {
            quick.fake.inject(Fault.hang());

            for (int call = 0; call < 10; call++) {
                quick.search("anything").subscribe(hits -> {}, failure -> {}).dispose();
            }

            await().atMost(Duration.ofSeconds(60)).until(() -> quick.isOpen("default.reads"));
            assertThat(quick.isOpen("default.writes")).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"500, 192", "600, 225"})
    void oneTeamCannotFillTheBulkhead(int budget, int teamShare) {
        try (var sized = new Rig(budget, Duration.ofSeconds(60));
                Fault hang = sized.fake.inject(Fault.hang().containing("slow"))) {
            Disposable waiting = Flux.range(0, teamShare)
                    .flatMap(i -> sized.search("slow").onErrorComplete())
                    .subscribe();
            Agent.eventually(() -> assertThat(sized.fake.requests("slow")).hasSize(teamShare));

            assertThat(problem(sized.search("one more")).message())
                    .isEqualTo("Too many calls are waiting for Supermemory.");
            assertThat(sized.search(Sides.fresh(UUID.randomUUID(), "default"), "another team")
                            .block())
                    .isEmpty();
            assertThat(sized.fake.requests("one more")).isEmpty();
            waiting.dispose();
        }
    }

    @Test
    void oneTeamsFailingReadsAndWritesCountAgainstThatTeamAlone() {
        PoolSide neighbour = Sides.fresh(UUID.randomUUID(), "default");
        Mono<Void> readAndWrite =
                rig.search(neighbour, "anything").then(rig.intake.add(neighbour, List.of(Rig.part("p1", "Fine."))));
        readAndWrite.block();
        rig.fake.inject(Fault.status(500).containing(rig.side.namespace()));

        for (int call = 0; call < 30; call++) {
            problem(rig.search("anything"));
            problem(rig.write());
        }

        assertThat(rig.fake.requests(rig.side.namespace())).hasSize(20);
        assertThat(rig.isOpen("default.reads")).isFalse();
        assertThat(rig.isOpen("default.writes")).isFalse();
        readAndWrite.block();
    }

    @Test
    void aBreakerThatOneTeamOpenedWhileAloneHoldsBackNoOther() {
        rig.fake.inject(Fault.status(500).containing("broken"));
        IntStream.range(0, 10).forEach(call -> problem(rig.search("broken")));
        assertThat(rig.isOpen("default.reads")).isTrue();

        assertThat(rig.search(Sides.fresh(UUID.randomUUID(), "default"), "anything")
                        .block())
                .isEmpty();

        assertThat(rig.isOpen("default.reads")).isFalse();
        assertThat(problem(rig.search("broken"))).matches(StoreFailure.BREAKER_OPEN::is);
    }

    @Test
    void aGeneralOutageOpensTheBreakerBeforeAnyTeamsOwn() {
        List<PoolSide> sides = Stream.generate(() -> Sides.fresh(UUID.randomUUID(), "default"))
                .limit(5)
                .toList();
        sides.forEach(side -> rig.search(side, "before").block());
        rig.fake.inject(Fault.status(503));

        IntStream.range(0, 25).forEach(call -> problem(rig.search(sides.get(call % 5), "during")));

        assertThat(rig.isOpen("default.reads")).isTrue();
        assertThat(rig.fake.requests("during")).hasSize(6);
    }

    @Test
    void a429OnAWritePausesOnlyTheOutbox() {
        rig.fake.inject(Fault.status(429).retryAfter(30).times(1));
        assertThat(problem(rig.write()).retryAfter()).hasSeconds(30);

        rig.time.addSeconds(29);
        assertThat(problem(rig.write()).retryAfter()).hasSeconds(1);
        assertThat(problem(rig.intake.receipts(rig.side, List.of("p1"))).retryAfter())
                .hasSeconds(1);
        assertThat(rig.fake.requests()).hasSize(1);
        assertThat(rig.search("anything").block()).isEmpty();

        rig.time.addSeconds(1);
        rig.write().block();
        assertThat(rig.fake.documents()).hasSize(1);
    }

    @Test
    void theWaitIsReadFromADateOrTheBodyAndIsBounded() {
        String inTenMinutes = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(10));

        assertThat(waitAfter(Fault.status(429).header("Retry-After", inTenMinutes)))
                .isBetween(Duration.ofMinutes(8), Duration.ofMinutes(10));
        assertThat(waitAfter(Fault.reply(429, "{\"retryAfterSeconds\": 12}"))).hasSeconds(12);
        assertThat(waitAfter(Fault.status(429).header("Retry-After", "soon"))).hasSeconds(5);
        assertThat(waitAfter(Fault.status(429).retryAfter(0))).hasSeconds(1);
        assertThat(waitAfter(Fault.status(429).retryAfter(999_999_999))).hasHours(1);
    }

    private Duration waitAfter(Fault fault) {
        rig.time.add(Duration.ofHours(2));
        rig.fake.inject(fault.times(1));
        return problem(rig.search("anything")).retryAfter();
    }

    @Test
    void namesWithOneKeyShareItsSmallestBudgetWhichNeverOpensABreaker() {
        try (var small = new Rig(10, Duration.ofSeconds(60))) {
            for (int call = 0; call < 8; call++) {
                small.search("anything").block();
            }
            PoolSide twin = Sides.fresh(small.side.teamId(), "twin");

            for (int call = 0; call < 20; call++) {
                assertThat(problem(small.search(twin, "anything")).error()).isEqualTo(CallError.UPSTREAM_BUDGET_SPENT);
            }

            assertThat(small.fake.requests()).hasSize(8);
            assertThat(problem(small.search(Sides.fresh(small.side.teamId(), "stranger"), "anything"))
                            .error())
                    .isEqualTo(CallError.UPSTREAM_KEY_REJECTED);
        }
    }
}
