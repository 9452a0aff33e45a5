package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Gateway;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Search, exposure and export on a large log. No suite runs it; docs/audit.md gives the command. */
class AuditBenchmark {

    private static final long EVENTS = Long.getLong("events", 10_000_000);
    private static final int RUNS = 21;

    private final Instant start = Instant.now().minus(Duration.ofDays(366));

    @Test
    void measure() throws Exception {
        try (var gateway = Gateway.start(Map.of("MEMGATE_DATABASE_TIMEOUT", "60s"))) {
            generate(gateway);
            System.out.println("| Case | Found | First run, ms | Median, ms | Slowest, ms | Load |");
            searches(gateway);
            exposures(gateway.bean(ExposureSearch.class));
            export(gateway);
        }
    }

    private void generate(Gateway gateway) throws Exception {
        long began = System.nanoTime();
        assertThat(gateway.sql("SELECT 1 FROM audit_event UNION ALL SELECT 1 FROM audit_inbox"))
                .isEmpty();
        try (Connection connection = gateway.connection();
                Statement sql = connection.createStatement()) {
            sql.execute(new ClassPathResource("audit/benchmark.sql").getContentAsString(UTF_8));
            int segment = 1;
            for (long first = 1; first <= EVENTS; first += ChainSegments.MAX_EVENTS) {
                long last = Math.min(EVENTS, first + ChainSegments.MAX_EVENTS - 1);
                sql.execute("CALL bench_segment(%d, %d, %d, %d, '%s')".formatted(segment, first, last, EVENTS, start));
                sql.execute("VACUUM audit_event_%d, audit_receipt_%<d".formatted(segment++));
                ChainLink end = gateway.bean(ChainSegments.class).tip().block();
                gateway.bean(ChainCheckpoints.class)
                        .seal(end, 1, first, Instant.now())
                        .block();
                System.out.printf("%,d events after %d s%n", last, millisSince(began) / 1000);
            }
        }
        for (Map<String, Object> row :
                gateway.sql("SELECT body, actor, terms::text FROM audit_event WHERE seq <= 200")) {
            JsonNode body = Chain.json(row.get("body").toString());
            assertThat(row.get("actor")).isEqualTo(new EventKeys().actor(body));
            assertThat(Pattern.compile("-?\\d+")
                            .matcher(row.get("terms").toString())
                            .results()
                            .map(key -> Long.valueOf(key.group())))
                    .containsExactlyInAnyOrderElementsOf(new EventKeys().of(body));
        }
        System.out.println(gateway.sql("SELECT pg_size_pretty(pg_database_size(current_database())) AS size"));
    }

    private void searches(Gateway gateway) {
        String midYear = LocalDate.ofInstant(start.plus(Duration.ofDays(180)), ZoneOffset.UTC)
                .toString();
        String nextDay = LocalDate.parse(midYear).plusDays(1).toString();
        Function<String, Long> search = query -> (long) gateway.admin()
                .get("/api/audit/events?" + query)
                .expect(200)
                .json()
                .path("events")
                .size();
        IntStream.range(0, 300)
                .forEach(warmUp -> assertThat(search.apply("team=team-0")).isPositive());

        // Each run asks about another team, member or document, so that no run is served by the one before.
        time("no filter", run -> search.apply(""));
        time("team", run -> search.apply("team=team-" + run % 20));
        time("member", run -> search.apply("member=member-" + run));
        time("machine and CLI", run -> search.apply("cli=codex&machine=machine-" + (100 + run)));
        time("pool and source", run -> search.apply("source=codex&pool=shared:app-" + run % 20));
        time("member and outcome", run -> search.apply("outcome=rate_limited&member=member-" + (200 + run)));
        time(
                "team, on one day",
                run -> search.apply("team=team-%d&since=%s&until=%s".formatted(run % 20, midYear, nextDay)));
        time("document", run -> search.apply("document=" + document(7, run)));
        time("a machine never seen", run -> search.apply("machine=unknown-" + run));
        time("team and CLI that never meet", run -> search.apply("cli=cursor&team=team-" + (run % 10 * 2 + 1)));
    }

    private void exposures(ExposureSearch receipts) {
        time("exposure, a usual document", run -> exposure(receipts, document(7, 100 + run), run % 20));
        time("exposure, a favourite document", run -> exposure(receipts, document(8, run), run % 20));
    }

    /** Both halves of the list, for a document that is eleven months old. It gives the number of certain receipts. */
    private long exposure(ExposureSearch receipts, String document, int side) {
        return Mono.zip(
                        receipts.ofDocument(document),
                        receipts.ofUnattributed(side, start.plus(Duration.ofDays(30)), null))
                .map(both -> both.getT1().stream()
                        .mapToLong(ExposureSearch.Recipient::count)
                        .sum())
                .block();
    }

    private static void export(Gateway gateway) throws Exception {
        long began = System.nanoTime();
        var request = HttpRequest.newBuilder(URI.create(gateway.url() + "/api/audit/export"))
                .header("Authorization", "Bearer " + Gateway.ADMIN_TOKEN)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        var verifier = new ExportVerifier();
        long characters = 0;
        try (InputStream body = HttpClient.newHttpClient()
                .send(request, BodyHandlers.ofInputStream())
                .body()) {
            var lines = new ExportLines(body);
            long count = 0;
            for (String line = lines.next(); line != null; line = lines.next()) {
                verifier.read(line);
                characters += line.length() + 1;
                if (++count % (EVENTS / 10) == 0) {
                    ManagementFactory.getMemoryMXBean().gc();
                    long heap = ManagementFactory.getMemoryMXBean()
                            .getHeapMemoryUsage()
                            .getUsed();
                    System.out.printf("Exported %,d lines; live heap %d MB%n", count, heap >> 20);
                }
            }
        }
        assertThat(verifier.finish().last().seq()).isGreaterThanOrEqualTo(EVENTS);
        System.out.printf(
                "Exported and verified %,d MB in %d s, with a heap limit of %d MB%n",
                characters >> 20,
                millisSince(began) / 1000,
                Runtime.getRuntime().maxMemory() >> 20);
    }

    private static void time(String name, Function<Integer, Long> call) {
        var millis = new long[RUNS];
        long found = 0;
        for (int run = 0; run < RUNS; run++) {
            long began = System.nanoTime();
            found += call.apply(run);
            millis[run] = millisSince(began);
        }
        long first = millis[0];
        Arrays.sort(millis);
        System.out.printf(
                "| %s | %d | %d | %d | %d | %.1f |%n",
                name,
                found / RUNS,
                first,
                millis[RUNS / 2],
                millis[RUNS - 1],
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    }

    private static String document(int kind, int number) {
        return "%08d-0000-4000-8000-%012d".formatted(kind, number);
    }

    private static long millisSince(long nanos) {
        return (System.nanoTime() - nanos) / 1_000_000;
    }
}
