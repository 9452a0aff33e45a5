package dev.memgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.SignInLinks;
import dev.memgate.team.Member;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import reactor.core.publisher.Flux;

/** The admin UI's lists on a large install, over HTTP. No suite runs it; docs/development.md gives the command. */
class ListBenchmark {

    private static final int EVENTS = 1_000_000;

    private static final int RUNS = 11;
    private static final String TEAM = "/api/teams/team-0";
    private static final String OWN = "/api/me/teams/team-0";
    private static final UUID FIRST_MEMBER = UUID.fromString("00000002-0000-4000-8000-000000000000");

    @Test
    void measure() throws Exception {
        try (var gateway = Gateway.start(Map.of("MEMGATE_DATABASE_TIMEOUT", "60s", "MEMGATE_RECALL_DEADLINE", "20s"))) {
            generate(gateway);
            gateway.admin()
                    .put("/api/people/" + FIRST_MEMBER + "/roles", "{\"roles\": [\"admin\"]}")
                    .expect(200);
            Client api = new Browser(gateway.url())
                    .open(gateway.bean(SignInLinks.class)
                            .forInvited(FIRST_MEMBER)
                            .block())
                    .submit("/auth/link")
                    .api();
            String largest = TEAM + "/pools/repository:repo_app0000__0123456789abcdef/memories";

            System.out.println("| Request | Items | First run, ms | Median, ms | Slowest, ms | Load |");
            Stream.of(
                            "series /api/overview?range=hour",
                            "teams /api/teams?limit=50",
                            "people /api/people?limit=50&cursor=250",
                            "members " + TEAM + "/members?limit=50&cursor=250",
                            "tokens " + TEAM + "/tokens?limit=50&cursor=850",
                            "machines " + TEAM + "/machines",
                            "pools " + TEAM + "/pools",
                            "pools " + TEAM + "/pools?cursor=1900",
                            "memories " + largest,
                            "memories " + largest + "?cursor=12000",
                            "tags " + TEAM + "/unpinned-tags",
                            "receipts " + TEAM + "/receipts",
                            "pools " + OWN + "/pools",
                            "memories " + OWN + "/memories",
                            "calls /api/me/calls",
                            "events /api/audit/events?team=team-0&cli=codex")
                    .map(line -> line.split(" ", 2))
                    .forEach(list -> time(list[1], list[0], () -> api.get(list[1])));
            time("receipts in a state that none has", "", () -> api.get(TEAM + "/receipts?state=empty"));
            time(
                    "policy preview",
                    "moves",
                    () -> api.post(TEAM + "/policy/preview", "{\"policy\": {\"projectPool\": \"all\"}}"));
        }
    }

    private static void generate(Gateway gateway) throws IOException, SQLException {
        try (Connection connection = gateway.connection();
                Statement sql = connection.createStatement()) {
            recordEvents(gateway);
            sql.execute(new ClassPathResource("admin/benchmark.sql")
                    .getContentAsString(UTF_8)
                    .replace("$issuer", Member.GATEWAY_ISSUER));
            sql.execute("VACUUM ANALYZE");
        }
        System.out.println(gateway.sql("""
                SELECT (SELECT max(last_seq) FROM audit_segment) AS events, (SELECT count(*) FROM side) AS sides,
                       (SELECT count(*) FROM tag_use) AS tag_uses"""));
    }

    /** Recalls by 900 tokens of 300 members in 20 teams, with the ids that the script gives them. */
    private static void recordEvents(Gateway gateway) {
        Flux.range(0, EVENTS)
                .map(call -> {
                    int token = call % 900;
                    var actor = new AuditActor(
                            id(1, token / 45),
                            "team-" + token / 45,
                            id(2, token / 3),
                            "member-" + token / 3,
                            id(3, token),
                            token % 3 == 0 ? "codex" : "cursor",
                            "machine-" + token / 3);
                    return AuditEvent.of(
                            RequestOrigin.gateway(), actor, "memory.search", AuditEvent.OK, List.of(), Map.of());
                })
                .flatMap(gateway.bean(AuditLog.class)::record)
                .blockLast();
    }

    private static UUID id(int kind, int number) {
        return UUID.fromString("%08d-0000-4000-8000-%012d".formatted(kind, number));
    }

    /** The time includes checking the reply against the OpenAPI document, as in every test. */
    private static void time(String name, String key, Supplier<Reply> request) {
        var millis = new long[RUNS];
        int items = 0;
        for (int run = 0; run < RUNS; run++) {
            long began = System.nanoTime();
            Reply reply = request.get();
            millis[run] = (System.nanoTime() - began) / 1_000_000;
            items = reply.expect(200).json().path(key).size();
        }
        long first = millis[0];
        Arrays.sort(millis);
        System.out.printf(
                "| %s | %d | %d | %d | %d | %.1f |%n",
                name,
                items,
                first,
                millis[RUNS / 2],
                millis[RUNS - 1],
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    }
}
