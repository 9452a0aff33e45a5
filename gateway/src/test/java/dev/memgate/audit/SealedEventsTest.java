package dev.memgate.audit;

import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.http.RequestOrigin;
import dev.memgate.testing.Gateway;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Blocks and the index against a plain list of the same events, which arrive out of order and in commits of any size. */
class SealedEventsTest {

    private static final Instant START = Instant.parse("2026-03-01T09:00:00Z");
    private static final String TEAM = Events.team();
    private static final Gateway GATEWAY = Gateway.shared();

    private static final List<String> BODIES = new ArrayList<>();
    private static final List<JsonNode> SEALED = new ArrayList<>();
    private static List<String> export;

    @BeforeAll
    static void sealAndMerge() {
        var chain = new Chain(GATEWAY);
        ChainLink before = chain.head();
        var random = new Random(19);
        for (int size : List.of(1, 1, 62, 1, 3, 9, 130, 2, 1, 700, 64, 5, 4000, 1)) {
            List<String> bodies =
                    Stream.generate(() -> body(random)).limit(size).toList();
            BODIES.addAll(bodies);
            GATEWAY.bean(AuditInbox.class).append(bodies).block();
            GATEWAY.bean(AuditSealer.class).seal().block();
        }
        eventually(() -> GATEWAY.bean(IndexMerger.class).merge().block());
        export = chain.export(before.cursor());
        export.stream().filter(line -> line.contains(TEAM)).map(Chain::json).forEach(SEALED::add);
    }

    @Test
    void everyBodyComesBackByteForByte() {
        Verdict.of(export).passes();
        assertThat(export.stream()
                        .filter(line -> line.contains(TEAM))
                        .map(line -> line.replaceFirst("\"type\":\"event\",\"seq\":\\d+,", "")
                                .replaceFirst(",\"hash\":\"\\w+\"", "")))
                .containsExactlyElementsOf(BODIES);
    }

    @Test
    void aSearchGivesEachMatchOnceInTheOrderOfTime() {
        AuditQuery team = AuditQuery.ALL.with(AuditSearchTerm.TEAM, TEAM);
        Instant since = START.plusSeconds(300);
        Instant until = START.plusSeconds(900);

        assertFinds(team, 500, event -> true);
        assertFinds(
                team.between(since, until),
                7,
                event -> !time(event).isBefore(since) && time(event).isBefore(until));
        assertFinds(
                team.with(AuditSearchTerm.DOCUMENT, document(3)),
                9,
                event -> event.toString().contains(document(3)));
        assertFinds(
                team.withAny(AuditSearchTerm.MEMBER, List.of("Zoë 1", "zoë 2")).with(AuditSearchTerm.OUTCOME, "busy"),
                5,
                event -> event.path("member").asString().matches("Zoë [12]")
                        && event.path("outcome").asString().equals("busy"));
    }

    @Test
    void anExposureListSumsWhatWasReturnedAndNotWhatWasChanged() {
        Map<String, List<Instant>> times = SEALED.stream()
                .filter(event -> event.path("returned").toString().contains(document(3)))
                .collect(Collectors.groupingBy(
                        event -> event.path("member").asString(),
                        Collectors.mapping(SealedEventsTest::time, Collectors.toList())));

        List<ExposureSearch.Recipient> found =
                GATEWAY.bean(ExposureSearch.class).ofDocument(document(3)).block();

        assertThat(found)
                .isSortedAccordingTo(Comparator.comparing(ExposureSearch.Recipient::firstAt))
                .containsExactlyInAnyOrderElementsOf(times.entrySet().stream()
                        .map(member -> new ExposureSearch.Recipient(
                                Events.actor(TEAM, member.getKey()),
                                member.getValue().size(),
                                Collections.min(member.getValue()),
                                Collections.max(member.getValue())))
                        .toList())
                .hasSize(7);
    }

    private static void assertFinds(AuditQuery query, int limit, Predicate<JsonNode> wanted) {
        var found = new ArrayList<Long>();
        String cursor = null;
        do {
            AuditSearch.Page page =
                    GATEWAY.bean(AuditSearch.class).page(query, cursor, limit).block();
            page.events().forEach(event -> found.add(seq(event)));
            cursor = page.next();
        } while (cursor != null);

        assertThat(found)
                .hasSizeGreaterThan(limit)
                .isEqualTo(SEALED.stream()
                        .filter(wanted)
                        .sorted(Comparator.comparing(SealedEventsTest::time)
                                .thenComparing(SealedEventsTest::seq)
                                .reversed())
                        .map(SealedEventsTest::seq)
                        .toList());
    }

    /** Some share a time, some are minutes early or late, and some have their fields in the released order. */
    private static String body(Random random) {
        AuditActor actor = Events.actor(TEAM, "Zoë " + random.nextInt(7));
        AuditEvent event = switch (random.nextInt(10)) {
            case 0 -> Events.refusal(actor, "busy");
            case 1 ->
                AuditEvent.of(
                        new RequestOrigin("no UUID", null, "a\",\"action\":\"\n", null),
                        actor,
                        "document.add",
                        AuditEvent.OK,
                        List.of(document(random.nextInt(40))),
                        Map.of("action", "記憶 🙂"));
            default -> Events.recall(actor, document(random.nextInt(40)), document(random.nextInt(4000)));
        };
        Instant time = START.plusSeconds(BODIES.size() + random.nextInt(random.nextInt(20) == 0 ? 900 : 50))
                .plus(500L * random.nextInt(3) * random.nextInt(1000), ChronoUnit.MICROS);
        String body = EventFormat.body(event, time);
        return random.nextInt(20) > 0
                ? body
                : body.replaceFirst("(,\"source\":\"codex.*)(,\"action\":\"[\\w.]+\",\"outcome\":\"ok\")", "$2$1");
    }

    private static String document(int number) {
        return TEAM + "/" + number + "/";
    }

    private static Instant time(JsonNode event) {
        return Instant.parse(event.path("time").asString());
    }

    private static long seq(JsonNode event) {
        return event.path("seq").asLong();
    }
}
