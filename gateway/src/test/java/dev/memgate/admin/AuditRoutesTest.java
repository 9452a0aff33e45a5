package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.audit.Verdict;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

class AuditRoutesTest {

    private final Gateway gateway = Gateway.shared();
    private final Client api = gateway.admin();
    private final String team = Admin.unique("audited");

    @Test
    void eachFilterFindsItsEventsInAnyLetterCase() {
        record("ana", "codex", "macbook", "codex-macbook", "shared:widgets", "doc-a", AuditEvent.OK);
        record("bo", "cursor", "工作站", "claude-code", "private:user", "doc-b", "forbidden");

        for (String filter : List.of(
                "member=BO",
                "cli=cursor",
                "machine=%E5%B7%A5%E4%BD%9C%E7%AB%99",
                "source=claude-code",
                "sourceMismatch=true",
                "pool=private:user",
                "document=+doc-b",
                "outcome=forbidden",
                "member=bo&action=memory.search")) {
            assertThat(members("&" + filter)).as(filter).containsExactly("bo");
        }
        assertThat(members("")).containsExactly("bo", "ana");
        assertThat(members("&member=ana&cli=cursor")).isEmpty();
    }

    @Test
    void aTimeRangeHoldsItsStartAndNotItsEnd() {
        Stream.of("ana", "bo", "cy").forEach(this::record);
        JsonNode events = page("").path("events");
        String bo = events.at("/1/time").asString();
        String inTokyo = Instant.parse(bo).atOffset(ZoneOffset.ofHours(9)).toString();

        assertThat(members("&since=" + bo)).containsExactly("cy", "bo");
        assertThat(members("&until=" + inTokyo)).containsExactly("ana");
        assertThat(members("&since=2020-01-01&until=9999-12-31")).hasSize(3);
        assertThat(members("&until=1900-01-01")).isEmpty();
    }

    @Test
    void pagingIsNotDisturbedByNewEvents() {
        Stream.of("ana", "bo", "cy").forEach(this::record);
        String next = page("&limit=2").path("next").asString();
        record("di");

        assertThat(members("&limit=2&cursor=" + next)).containsExactly("ana");
        assertThat(page("&limit=2&cursor=" + next).path("next").isNull()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "events?since=yesterday, since",
        "events?since=2026-01-01T10:00:00, since",
        "events?since=2026-02-01&until=2026-01-01, until",
        "events?limit=501, limit",
        "events?cursor=x, cursor",
        "events?teem=a, teem",
        "events.csv?limit=1, limit",
        "export?cursor=-1, cursor",
        "export?team=a, team"
    })
    void aBadQueryNamesItsField(String route, String field) {
        assertThat(api.get("/api/audit/" + route)
                        .expect(400)
                        .json()
                        .path("field")
                        .asString())
                .isEqualTo(field);
    }

    @Test
    void anExportHoldsWhatWasJustCommittedAndResumesFromItsTrailer() {
        record("ana");
        Reply whole = api.get("/api/audit/export").expect(200);
        List<String> lines = whole.text().lines().toList();
        String next =
                Json.MAPPER.readTree(lines.get(lines.size() - 1)).path("next").asString();
        record("bo");

        Reply rest = api.get("/api/audit/export?cursor=" + next).expect(200);

        Verdict.of(whole.bytes()).passes();
        Verdict.of(rest.bytes()).passes();
        assertThat(lines)
                .filteredOn(line -> line.contains('"' + team + '"'))
                .singleElement()
                .asString()
                .contains("\"ana\"");
        assertThat(rest.text().lines().filter(line -> line.contains('"' + team + '"')))
                .singleElement()
                .asString()
                .contains("\"bo\"");
        assertThat(rest.text()).contains("audit.export");
        api.get("/api/audit/export?cursor=1-" + "0".repeat(64)).expect(409);
    }

    @Test
    void csvHoldsEveryMatchPastOnePage() {
        Flux.range(0, 1100)
                .flatMap(i -> gateway.bean(AuditLog.class)
                        .record(event(
                                "ana",
                                "codex",
                                "mac",
                                "=HYPERLINK(\"x\")",
                                "shared:widgets",
                                "doc-" + i,
                                AuditEvent.OK)))
                .blockLast();

        Reply csv = api.get("/api/audit/events.csv?team=" + team).expect(200);

        assertThat(csv.header("content-type")).startsWith("text/csv");
        assertThat(csv.text().lines().skip(1).toList())
                .hasSize(1100)
                .doesNotHaveDuplicates()
                .allMatch(row -> row.contains(",\"'=HYPERLINK(\"\"x\"\")\","));
    }

    private JsonNode page(String query) {
        return api.get("/api/audit/events?team=" + team + query).expect(200).json();
    }

    private List<String> members(String query) {
        return page(query)
                .path("events")
                .valueStream()
                .map(event -> event.path("member").asString())
                .toList();
    }

    private void record(String member) {
        record(member, "codex", "laptop", null, "shared:widgets", "doc", AuditEvent.OK);
    }

    private void record(
            String member, String cli, String machine, String source, String pool, String document, String outcome) {
        gateway.bean(AuditLog.class)
                .record(event(member, cli, machine, source, pool, document, outcome))
                .block();
    }

    private AuditEvent event(
            String member, String cli, String machine, String source, String pool, String document, String outcome) {
        return new AuditEvent(
                new RequestOrigin(UUID.randomUUID().toString(), null, source, null),
                new AuditActor(null, team, null, member, null, cli, machine),
                "memory.search",
                outcome,
                1L,
                List.of(new AuditEvent.PoolUse("main", 4, pool, true, null)),
                List.of(),
                List.of(document),
                List.of(),
                Map.of());
    }
}
