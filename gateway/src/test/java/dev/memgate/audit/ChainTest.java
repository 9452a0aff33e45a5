package dev.memgate.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.http.RequestOrigin;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.Hmac;
import dev.memgate.testing.Gateway;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The chain in the database: under load, over time, and in the hands of someone who has the database but not the secret. */
class ChainTest {

    private static final AtomicReference<Duration> AHEAD = new AtomicReference<>(Duration.ZERO);

    private static Gateway gateway;
    private static Chain chain;

    private ChainLink start;

    static class MovableClock {
        @Bean
        @Primary
        Clock movableClock() {
            return new Clock() {
                @Override
                public Instant instant() {
                    return Instant.now().plus(AHEAD.get());
                }

                @Override
                public ZoneId getZone() {
                    return ZoneOffset.UTC;
                }

                @Override
                public Clock withZone(ZoneId zone) {
                    return Clock.offset(Clock.system(zone), AHEAD.get());
                }
            };
        }
    }

    @BeforeAll
    static void boot() {
        gateway = Gateway.start(Map.of("MEMGATE_AUDIT_RETENTION", "90"), MovableClock.class);
        chain = new Chain(gateway);
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    /** Each test looks only at what follows, in a segment of its own, so that damage by another does not show. */
    @BeforeEach
    void markTheStart() {
        passDays(31);
        chain.record(1);
        start = chain.head();
    }

    @Test
    void exportsTakenDuringTrafficOnTwoReplicasVerifyAndJoinUp() {
        try (var replica = Gateway.start(Map.of("MEMGATE_DATABASE_URL", gateway.databaseUrl()), MovableClock.class)) {
            CompletableFuture<Void> traffic = Flux.range(0, 3000)
                    .flatMap(i -> record(i % 2 == 0 ? gateway : replica, "doc-" + i, i % 10 < 2), 16)
                    .then()
                    .toFuture();

            var returned = new ArrayList<String>();
            String cursor = start.cursor();
            for (boolean last = false; !last; ) {
                last = traffic.isDone();
                List<String> lines = new Chain(returned.size() % 2 == 0 ? gateway : replica).export(cursor);
                Verdict.of(lines).passes();
                lines.forEach(line -> Chain.json(line).path("returned").forEach(id -> returned.add(id.asString())));
                cursor = Chain.json(lines.get(lines.size() - 1)).path("next").asString();
            }

            traffic.join();
            assertThat(returned).hasSize(3000).doesNotHaveDuplicates();
            Verdict.of(chain.export(start.cursor())).passes();
        }
    }

    @Test
    void aForgedOrEditedEventIsNotSealed() {
        String genuine = EventFormat.body(Events.recall(Events.actor("chain", "ana")), Instant.now());
        String tag = new Hmac(gateway.bean(GatewaySecret.class).derive("audit-inbox")).hex(genuine);
        gateway.sql(
                "INSERT INTO audit_inbox (body, tag) VALUES (?, ?), ('not JSON by mallory', '')",
                genuine + "\n" + genuine.replace("ana", "mallory"),
                tag);

        List<String> lines = chain.export(start.cursor());

        Verdict.of(lines).passes();
        assertThat(lines).noneMatch(line -> line.contains("mallory"));
        assertThat(Chain.json(lines.get(1)).path("outcome").asString()).isEqualTo("event_not_genuine");
        assertThat(gateway.sql("SELECT 1 FROM audit_inbox WHERE rejected")).hasSize(2);
    }

    @Test
    void anEditedEventShowsInTheExport() {
        chain.record(3);
        rewriteBlock(events ->
                events.set(2, events.get(2).withRest(events.get(2).rest().replace("doc-1", "doc-9"))));

        // The 16 bits that a block keeps of a hash can match by chance, and then only the checkpoint shows the edit.
        Verdict.of(chain.export(start.cursor())).fails("was edited");
    }

    @Test
    void anEditedCallerShowsInTheExport() {
        passDays(31);
        chain.record(3);
        gateway.sql(
                "UPDATE audit_caller SET fields = replace(fields, 'ana', 'bo') WHERE segment = (SELECT max(id) FROM audit_segment)");

        Verdict.of(chain.export(start.cursor())).fails("was edited");
    }

    @Test
    void aRemovedEventShowsInTheExport() {
        chain.record(3);
        rewriteBlock(events -> events.remove(3));

        Verdict.of(chain.export(start.cursor())).fails("events %d to %<d were cut off", start.seq() + 3);
    }

    @Test
    void aMangledBlockShowsInTheExportAndSealingGoesOn() {
        passDays(31);
        chain.record(3);
        gateway.sql("UPDATE audit_block SET events = substring(events FOR 50) WHERE first_seq = ?", start.seq() + 1);
        chain.record(2);

        Verdict.of(chain.export(start.cursor()))
                .fails("event %d stands where event %d belongs", start.seq() + 4, start.seq() + 1);
        Verdict.of(chain.export(String.valueOf(start.seq() + 4))).passes();
    }

    @Test
    void anEventAddedWithTheRightHashIsNeverVouchedFor() {
        String body = EventFormat.body(Events.recall(Events.actor("chain", "mallory")), Instant.now());
        ChainLink forged = start.next(body);
        gateway.bean(AuditSealer.class)
                .exclusively(gateway.bean(SealedEvents.class)
                        .append(start, List.of(body), gateway.bean(Clock.class).instant()))
                .block();

        Verdict.of(chain.export(start.cursor())).fails("no checkpoint vouches for events %d to %<d", forged.seq());
        chain.record(2);
        Verdict.of(chain.export(start.cursor())).fails("no checkpoint vouches for events %d to %<d", forged.seq());
        List<String> later = chain.export(forged.cursor());
        Verdict.of(later).passes();
        assertThat(later).anyMatch(line -> line.contains("chain_not_signed"));
    }

    @Test
    void rollingTheTablesBackToAnEarlierCheckpointShows() {
        Object earlier = gateway.sql("SELECT line FROM audit_checkpoint WHERE seq = ?", start.seq())
                .get(0)
                .get("line");
        chain.record(3);
        String cursor = chain.head().cursor();
        rewriteBlock(events -> events.subList(1, events.size()).clear());
        gateway.sql(
                "UPDATE audit_block SET last_seq = first_seq, hash = ? WHERE first_seq = ?", start.hash(), start.seq());
        gateway.sql("DELETE FROM audit_checkpoint WHERE seq >= ?", start.seq());
        gateway.sql("INSERT INTO audit_checkpoint VALUES ('checkpoint', ?, ?)", start.seq(), earlier);

        Verdict.of(chain.export(start.cursor()))
                .fails("events %d to %d were cut off", start.seq() + 1, start.seq() + 3);
        assertThatThrownBy(() -> chain.export(cursor)).hasMessageContaining("restored or changed");
        chain.record(1);
        Verdict.of(chain.export(start.cursor())).fails("stands where event %d belongs", start.seq() + 1);
    }

    @Test
    void retentionDropsOldSegmentsAndTheRestVerifies() {
        AuditRetention retention = gateway.bean(AuditRetention.class);
        passDays(60);
        chain.record(2);
        gateway.sql("UPDATE audit_segment SET latest = earliest - interval '9 years' WHERE last_seq = ?", start.seq());
        retention.apply().block();
        assertThat(gateway.sql("SELECT 1 FROM audit_block WHERE first_seq = ?", start.seq()))
                .hasSize(1);

        passDays(31);
        chain.record(2);
        retention.apply().block();

        List<String> lines = chain.export(null);
        Verdict.of(lines).passes();
        assertThat(Chain.json(lines.get(1)).path("seq").asLong()).isEqualTo(start.seq() + 1);
        assertThat(lines).anyMatch(line -> line.contains("audit.expire"));
        for (String table : List.of("audit_block", "audit_caller", "audit_index_run")) {
            assertThat(gateway.sql("SELECT DISTINCT segment FROM " + table)).hasSize(2);
        }
        Verdict.of(chain.export(start.cursor())).passes();
        assertThatThrownBy(() -> chain.export("0")).hasMessageContaining("dropped for their age");

        gateway.sql("DELETE FROM audit_block WHERE segment = (SELECT min(id) FROM audit_segment)");
        Verdict.of(chain.export(null)).fails("stands where event %d belongs", start.seq() + 1);
    }

    @Test
    void aSearchPagesThroughSegmentsAndFindsEachMatchOnce() {
        String team = Events.team();
        var expected = new ArrayList<String>();
        for (int segment = 0; segment < 3; segment++) {
            for (int i = 0; i < 3; i++) {
                expected.add(0, "doc-" + segment + i);
                gateway.bean(AuditLog.class)
                        .record(Events.recall(Events.actor(team, "bo"), expected.get(0)))
                        .block();
            }
            chain.record(1);
            passDays(31);
        }

        var found = new ArrayList<String>();
        String cursor = null;
        do {
            AuditSearch.Page page = gateway.bean(AuditSearch.class)
                    .page(AuditQuery.ALL.with(AuditSearchTerm.TEAM, team), cursor, 2)
                    .block();
            page.events().forEach(event -> found.add(event.at("/returned/0").asString()));
            cursor = page.next();
        } while (cursor != null);

        assertThat(found).isEqualTo(expected);
    }

    @Test
    void receiptsAreExactAcrossWholeAndPartSegments() {
        AuditActor bo = Events.actor(Events.team(), "bo");
        var profile = new AuditEvent(
                RequestOrigin.gateway(),
                bo,
                "memory.profile",
                AuditEvent.OK,
                1L,
                List.of(),
                List.of(),
                List.of("note"),
                List.of(99L, 99L),
                Map.of());
        var times = new ArrayList<Instant>();
        for (int week = 0; week < 14; week++) {
            times.add(gateway.bean(Clock.class).instant().truncatedTo(ChronoUnit.MICROS));
            gateway.bean(AuditLog.class).record(profile).block();
            chain.record(1);
            passDays(7);
        }
        ExposureSearch receipts = gateway.bean(ExposureSearch.class);

        assertThat(receipts.ofUnattributed(99, times.get(2), times.get(12)).block())
                .singleElement()
                .satisfies(found -> {
                    assertThat(found.actor()).isEqualTo(bo);
                    assertThat(found.count()).isEqualTo(10);
                    assertThat(found.firstAt()).isBetween(times.get(2), times.get(3));
                    assertThat(found.lastAt()).isBetween(times.get(11), times.get(12));
                });
        assertThat(receipts.ofDocument("note").block())
                .extracting(ExposureSearch.Recipient::count)
                .containsExactly(14L);
        assertThat(receipts.ofUnattributed(98, Instant.EPOCH, null).block()).isEmpty();
    }

    /** Changes the block that begins with the event at the start. */
    private void rewriteBlock(Consumer<List<PackedEvent>> change) {
        ChainBlocks.Block block = new ChainBlocks(gateway.bean(DatabaseClient.class))
                .read(start.seq() - 1, start.seq(), 1)
                .block()
                .get(0);
        var events = new ArrayList<>(block.events());
        change.accept(events);
        gateway.sql(
                "UPDATE audit_block SET events = decode(?, 'base64') WHERE first_seq = ?",
                PackedEvent.pack(events),
                start.seq());
    }

    private static Mono<Void> record(Gateway on, String returned, boolean inTransaction) {
        AuditEvent event = Events.recall(Events.actor("chain", "ana"), returned);
        AuditLog audit = on.bean(AuditLog.class);
        return inTransaction
                ? audit.recordInTransaction(event).as(on.bean(TransactionalOperator.class)::transactional)
                : audit.record(event);
    }

    private static void passDays(int days) {
        AHEAD.updateAndGet(ahead -> ahead.plusDays(days));
    }
}
