package dev.memgate.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRoute;
import dev.memgate.input.Json;
import dev.memgate.limit.CallBill;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.RawRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpMethod;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

class StreamedTextsTest {

    private static final List<String> PIECES =
            List.of("a \"quote\", a \\ and a\nline\u0001 ", "", "x" + "😀".repeat(20_000), "日本語");
    private static final String TEXT = String.join("", PIECES);
    private static final AtomicInteger ASKED_FOR = new AtomicInteger();

    @AutoClose
    private static final Gateway GATEWAY = Gateway.start(Map.of(), TrialDoor.class);

    private final String token = Admin.of(GATEWAY).team().member("ana").token().secret();
    private final Client http = GATEWAY.client(token);

    /** Not component-scanned. */
    static class TrialDoor implements AgentDoor {
        @Override
        public Set<String> roots() {
            return Set.of("trial");
        }

        @Override
        public List<AgentRoute> routes() {
            Mono<String> failure = Mono.error(Problem.of(CallError.UPSTREAM_UNAVAILABLE, "It is down."));
            return List.of(
                    route("whole", Flux.fromIterable(PIECES)),
                    route("empty", Flux.empty()),
                    route("early", failure.flux()),
                    route("late", Flux.just("begun").concatWith(failure)),
                    route(
                            "long",
                            Flux.range(0, 100)
                                    .map(piece -> "x".repeat(2 << 20))
                                    .doOnNext(piece -> ASKED_FOR.incrementAndGet())),
                    route("greedy", Flux.just("begun").concatWith(CallBill.holding(1L << 40, Flux.just("never")))));
        }

        private static AgentRoute route(String name, Flux<String> pieces) {
            return AgentRoute.read(
                    HttpMethod.GET,
                    "/trial/" + name,
                    "document.get",
                    request -> StreamedTexts.placeholderFor(pieces)
                            .map(text -> AgentReply.ok(Json.object()
                                    .put("text", text)
                                    .put(
                                            "nested",
                                            Json.object().put("text", text).toString()))));
        }
    }

    @Test
    void aTextIsEscapedOnceForEachLevelOfJsonAroundIt() {
        JsonNode reply = http.get("/trial/whole").expect(200).json();

        assertThat(reply.path("text").asString()).isEqualTo(TEXT);
        assertThat(Json.MAPPER
                        .readTree(reply.path("nested").asString())
                        .path("text")
                        .asString())
                .isEqualTo(TEXT);
        assertThat(http.get("/trial/empty").expect(200).json().path("nested").asString())
                .isEqualTo("{\"text\":\"\"}");
    }

    @Test
    void aFailureIsARefusalBeforeTheFirstPieceAndBreaksTheConnectionAfterIt() {
        assertThat(http.get("/trial/early").expect(503).json().path("code").asString())
                .isEqualTo("upstream_unavailable");
        assertThatThrownBy(() -> http.get("/trial/late")).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void thePiecesAreChargedToTheRequestsBill() {
        assertThatThrownBy(() -> http.get("/trial/greedy")).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void nothingIsFetchedAheadOfAClientThatDoesNotReadAndItsLeavingFreesAll() throws IOException {
        long before = HeapShare.PROCESS.held();
        try (var unread = RawRequest.open(GATEWAY.url(), "GET /trial/long", RawRequest.bearer(token), 0)) {
            assertThat(unread.status()).isEqualTo(200);
            await().during(Duration.ofMillis(500)).until(() -> ASKED_FOR.get() <= 5);
            assertThat(HeapShare.PROCESS.held()).isGreaterThan(2 << 20);
        }
        Agent.eventually(() -> assertThat(HeapShare.PROCESS.held()).isLessThanOrEqualTo(before));
    }
}
