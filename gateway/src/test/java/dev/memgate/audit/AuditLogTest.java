package dev.memgate.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.database.DatabaseSettings;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.Json;
import dev.memgate.memory.Problem;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.testing.Gateway;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AuditLogTest {

    private final Gateway gateway = Gateway.shared();
    private final AuditLog audit = gateway.bean(AuditLog.class);
    private final String team = Events.team();
    private final AuditActor ana = Events.actor(team, "ana");

    @Test
    void anEventKeepsEveryPartAndReadsTheSource() {
        AuditEvent event = Events.recall(ana, "doc-1", "doc-2");

        audit.record(event).block();

        ObjectNode found = events().get(0);
        assertThat(found.remove("seq").asLong()).isPositive();
        assertThat(Instant.parse(found.remove("time").asString())).isBefore(Instant.now());
        assertThat(found.remove("id").asString()).hasSize(36);
        assertThat((Object) found).isEqualTo(Json.MAPPER.readTree("""
                {"requestId": "%s", "action": "memory.search", "outcome": "ok", "teamId": "%s", "team": "%s",
                 "memberId": "%s", "member": "ana", "tokenId": "%s", "cli": "codex", "machine": "ana-laptop",
                 "source": "codex-laptop", "sourceCli": "codex", "sourceMachine": "laptop",
                 "clientVersion": "Supermemory/JS 4.25.4", "address": "192.0.2.1", "policyVersion": 3,
                 "pools": [{"tag": "main", "rule": 4, "pool": "shared:widgets", "shared": true, "sideId": 7}],
                 "returned": ["doc-1", "doc-2"]}
                """.formatted(
                        event.origin().requestId(), ana.teamId(), team, ana.memberId(), ana.tokenId())));
    }

    @Test
    void aMalformedEventFailsAloneAndAwkwardTextIsKept() {
        var broken = AuditEvent.of(
                RequestOrigin.gateway(), ana, "a.b", AuditEvent.OK, Arrays.asList((String) null), Map.of());
        var awkward =
                AuditEvent.of(Events.origin("nul\0 half\uD83D 日本\n"), ana, "a.b", AuditEvent.OK, List.of(), Map.of());

        List<Boolean> recorded = Flux.just(Events.recall(ana), broken, awkward, Events.recall(ana))
                .flatMapSequential(event -> audit.record(event).thenReturn(true).onErrorReturn(false))
                .collectList()
                .block();

        assertThat(recorded).containsExactly(true, false, true, true);
        assertThat(events())
                .hasSize(3)
                .anyMatch(event -> event.path("source").asString().equals("nul\uFFFD half\uFFFD 日本\n"));
    }

    @Test
    void anEventInATransactionSharesItsFateAndHoldsUpNoOther() {
        TransactionalOperator transactions = gateway.bean(TransactionalOperator.class);
        Sinks.Empty<Void> written = Sinks.empty();
        Sinks.Empty<Void> end = Sinks.empty();
        CompletableFuture<Void> open = audit.recordInTransaction(Events.recall(ana, "rolled-back"))
                .doOnSuccess(done -> written.tryEmitEmpty())
                .then(end.asMono())
                .as(transactions::transactional)
                .toFuture();
        written.asMono().block(Duration.ofMinutes(1));

        audit.recordInTransaction(Events.recall(ana, "committed"))
                .as(transactions::transactional)
                .block();
        assertThat(events()).hasSize(1);
        end.tryEmitError(new IllegalStateException("the change failed"));

        assertThatThrownBy(open::join).hasMessageContaining("the change failed");
        assertThat(events())
                .extracting(event -> event.at("/returned/0").asString())
                .containsExactly("committed");
    }

    @Test
    void aCommitThatHangsEndsInARefusal() {
        var hanging = new AuditInbox(gateway.bean(DatabaseClient.class), gateway.bean(GatewaySecret.class)) {
            @Override
            Mono<Void> append(List<String> bodies) {
                return Mono.never();
            }
        };
        var settings = new DatabaseSettings(null, 2, Duration.ofMillis(100));
        var log = new AuditLog(hanging, settings, Clock.systemUTC(), new SimpleMeterRegistry());

        for (Mono<Void> write : List.of(log.record(Events.recall(ana)), log.recordInTransaction(Events.recall(ana)))) {
            assertThatThrownBy(() -> write.block(Duration.ofMinutes(1)))
                    .isInstanceOfSatisfying(
                            Problem.class,
                            problem -> assertThat(problem.error().status()).isEqualTo(503));
        }
    }

    @Test
    void refusalsPastTheRateAreCountedWithoutHidingAnotherKind() {
        int sent = 5 * RefusalCounts.REFUSAL_BURST;
        Flux.range(0, sent)
                .flatMap(i -> audit.record(Events.refusal(ana, "rate_limited")))
                .blockLast();
        audit.record(Events.refusal(ana, "forbidden")).block();
        audit.recordCounts().block();

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(events().stream()
                                .mapToInt(event -> event.at("/details/count").asInt(1))
                                .sum())
                        .isEqualTo(sent + 1));
        assertThat(events())
                .hasSizeLessThan(2 * RefusalCounts.REFUSAL_BURST)
                .anyMatch(event -> event.path("outcome").asString().equals("forbidden"));
    }

    @Test
    void unauthenticatedCallsFromAnyNumberOfAddressesMakeOneSmallEvent() {
        var noise = new RefusalCounts();
        for (int i = 0; i < 50_000; i++) {
            noise.countUnauthenticated("2001:db8::" + Integer.toHexString(i), "token_unknown");
        }

        assertThat(noise.drain())
                .singleElement()
                .satisfies(event -> assertThat(event.details())
                        .hasSize(23)
                        .containsEntry("count", "50000")
                        .containsEntry("code.token_unknown", "50000")
                        .containsEntry("address.other", "49980"));
        assertThat(noise.drain()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(nullValues = "-", textBlock = """
            omp-windows,         omp,         omp,         windows,   false
            codex-macbook,       omp,         codex,       macbook,   false
            claude-code-macmini, dsh,         claude-code, macmini,   false
            claude-code,         claude_code, claude-code, -,         false
            Codex-Ana-PC,        Claude Code, codex,       Ana-PC,    true
            cursor,              ci,          cursor,      -,         true
            opencode-工作站,      opencode,    opencode,    工作站,     false
            supermemory-mcp,     cursor,      -,           -,         false
            ompire,              cursor,      -,           -,         false
            """)
    void aSourceIsKeptAsGivenAndReadWhereItNamesACli(
            String source, String tokenCli, String cli, String machine, boolean mismatch) {
        var actor = new AuditActor(null, null, null, "ana", null, tokenCli, "laptop");
        var event = AuditEvent.of(Events.origin(source), actor, "a.b", AuditEvent.OK, List.of(), Map.of());

        JsonNode body = Json.MAPPER.readTree(EventFormat.body(event, Instant.EPOCH));

        assertThat(body.path("source").asString()).isEqualTo(source);
        assertThat(body.path("sourceCli").asString(null)).isEqualTo(cli);
        assertThat(body.path("sourceMachine").asString(null)).isEqualTo(machine);
        assertThat(body.has("sourceMismatch")).isEqualTo(mismatch);
    }

    private List<ObjectNode> events() {
        return gateway.bean(AuditSearch.class)
                .page(AuditQuery.ALL.with(AuditSearchTerm.TEAM, team), null, 1000)
                .block()
                .events();
    }
}
