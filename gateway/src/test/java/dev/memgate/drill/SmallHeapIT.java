package dev.memgate.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.GatewayProcess;
import dev.memgate.testing.RawRequest;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What one caller does to the jar with a heap of 512 MB must not reach another team. */
@Tag("long")
class SmallHeapIT {

    private static final int MB = 1 << 20;
    private static final String METRICS_TOKEN = "metrics-token-0123456789abcdef012345";
    private static final String LARGE_TEXT = prose(9 * MB);

    @AutoClose
    private static final FakeUpstream UPSTREAM = FakeUpstream.start();

    @AutoClose
    private static final GatewayProcess GATEWAY = new GatewayProcess(Map.of(
            "MEMGATE_UPSTREAM_URL",
            UPSTREAM.url(),
            "MEMGATE_UPSTREAM_KEY",
            FakeUpstream.KEY,
            "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
            "1000000",
            "MEMGATE_RECALL_DEADLINE",
            "60s",
            "MEMGATE_METRICS_TOKEN",
            METRICS_TOKEN));

    private static Agent bystander;
    private static String largeOwner;
    private static String largeDocument;

    private final Admin.TestTeam team = newTeam();
    private final String token = team.member("mallory").token().secret();
    private final List<RawRequest> open = new ArrayList<>();

    @BeforeAll
    static void start() {
        GATEWAY.limitHeap("512m");
        GATEWAY.restart();
        bystander = new Agent(GATEWAY.client(newTeam().member("ana").token().secret()));
        bystander.delivered(bystander.save("main", "quince"));
    }

    @AfterEach
    void everythingIsGivenBack() throws IOException {
        for (RawRequest request : open) {
            request.close();
        }
        awaitNothingHeld();
        anotherTeamIsServed();
    }

    @Test
    void twelveGetsOfALargeDocumentAreEachWholeOrRefusedOrCut() {
        String path = largeDocument();
        Client owner = GATEWAY.client(largeOwner);
        int length = owner.get(path).expect(200).bytes().length;
        assertThat(length).isGreaterThan(3 * LARGE_TEXT.length());

        var tool = Map.of("name", "getDocument", "arguments", Map.of("documentId", largeDocument));
        Reply twice = owner.post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", tool));
        assertThat(twice.bytes().length).isGreaterThan(6 * LARGE_TEXT.length());

        List<CompletableFuture<Boolean>> gets = IntStream.range(0, 12)
                .mapToObj(i -> owner.sendAsync("GET", path, null)
                        .handle((reply, cut) -> cut != null
                                || reply.status() == 503
                                || reply.bytes().length >= 3 * LARGE_TEXT.length()))
                .toList();
        anotherTeamIsServed();

        assertThat(gets).allMatch(CompletableFuture::join);
    }

    @Test
    void slowReadersAndSlowSendersAreCutOff() throws IOException {
        String path = largeDocument();
        for (int i = 0; i < 20; i++) {
            request("GET " + path, RawRequest.bearer(largeOwner), 0);
        }
        RawRequest sender =
                request("POST /v3/documents", RawRequest.bearer(token), 300_000).send(new byte[1000]);
        for (RawRequest reader : open.subList(0, 20)) {
            Agent.eventually(() -> assertThat(reader.isAnswered()).isTrue());
        }
        anotherTeamIsServed();

        assertThat(sender.status()).isEqualTo(400);
        assertThat(sender.rest()).contains("too slowly");
        awaitNothingHeld();
        for (RawRequest reader : open.subList(0, 20)) {
            assertThat(reader.status() == 503 || reader.rest().length() < LARGE_TEXT.length())
                    .isTrue();
        }
    }

    @Test
    void largeBodiesAreChargedUntilTheirWorkEndsThoughTheSenderHangsUp() throws IOException {
        byte[] body =
                Json.MAPPER.writeValueAsBytes(Map.of("containerTag", "main", "content", LARGE_TEXT + prose(MB - 1000)));
        for (int i = 0; i < 40; i++) {
            request("POST /v3/documents", RawRequest.bearer(token), body.length)
                    .send(body)
                    .close();
        }
        anotherTeamIsServed();

        awaitNothingHeld();
        GATEWAY.client(token).post("/v3/documents", body).expect(200);
    }

    @Test
    void thousandsOfUnfinishedBodiesAreBoundedWithOrWithoutAToken() throws IOException {
        for (int i = 0; i < 5000; i++) {
            request("POST /v3/documents", RawRequest.bearer(token), 127 * 1024).send(new byte[127 * 1024 - 1]);
        }
        assertThat(heldBytes()).isLessThan(80 * MB);
        for (int i = 0; i < 200; i++) {
            request("POST /auth/invitation", "Accept: text/html", 16_000).send(new byte[15_000]);
        }
        assertThat(open.get(open.size() - 1).status()).isEqualTo(503);
        anotherTeamIsServed();
    }

    @Test
    void unfinishedImportsAreRefusedAndAWholeOneOfTheLargestSizeIsStored() throws IOException {
        String path = team.path() + "/import?tag=main";
        String reader = RawRequest.session(team.person("Rae", "reader"));
        for (int i = 0; i < 21; i++) {
            request("POST " + path, reader, 16 * MB).send(new byte[16 * MB - 1]);
        }
        assertThat(open.get(1).status()).isEqualTo(503);
        anotherTeamIsServed();

        open.get(0).close();
        awaitNothingHeld();
        String file = IntStream.range(0, 160)
                .mapToObj(i -> "{\"text\": \"" + i + " " + prose(104_000) + "\"}\n")
                .collect(Collectors.joining());
        assertThat(team.person("Ana", "member")
                        .api()
                        .post(path, file)
                        .expect(200)
                        .json()
                        .path("imported")
                        .asInt())
                .isEqualTo(160);
    }

    @Test
    void twoTeamsThatStallEverythingTheyMayLeaveRoomForAThird() throws IOException {
        for (Admin.TestTeam stalling : List.of(team, newTeam())) {
            for (String name : List.of("ana", "bo")) {
                String bearer = RawRequest.bearer(stalling.member(name).token().secret());
                for (int length :
                        List.of(10 * MB, 10 * MB, 3 * MB, MB, MB, MB, 300_000, 300_000, 300_000, 300_000, 300_000)) {
                    request("POST /v3/documents", bearer, length).send(new byte[length - 1]);
                }
            }
        }
        // The last of the bodies may still be on their way.
        Agent.eventually(() -> assertThat(heldBytes()).isGreaterThan(170 * MB));
        anotherTeamIsServed();
    }

    @Test
    void burstsOfOrdinaryCallsAreNotRefused() throws IOException {
        Client plugin = GATEWAY.client(token);
        List<CompletableFuture<Reply>> captures = IntStream.range(0, 200)
                .mapToObj(i -> plugin.sendAsync(
                        "POST",
                        "/v3/documents",
                        Map.of("containerTag", "main", "content", i + prose(i < 17 ? 300_000 : 5000))))
                .toList();
        captures.forEach(capture -> capture.join().expect(200));

        Admin.TestTeam waiting = new Admin(GATEWAY.admin()).team(Map.of("limits", Map.of("recallBurst", 5000)));
        String recaller = waiting.member("ci").token().secret();
        Agent agent = new Agent(GATEWAY.client(recaller));
        agent.delivered(agent.save("main", "medlar"));
        try (var slow = UPSTREAM.inject(Fault.delay(Duration.ofSeconds(5)).containing("patience"))) {
            for (int i = 0; i < 2000; i++) {
                byte[] search = Json.MAPPER.writeValueAsBytes(Map.of("containerTag", "main", "q", "patience " + i));
                request("POST /v4/search", RawRequest.bearer(recaller), search.length)
                        .send(search);
            }
            for (RawRequest recall : open) {
                assertThat(recall.status()).isEqualTo(200);
            }
        }
    }

    private RawRequest request(String route, String headers, int length) throws IOException {
        open.add(RawRequest.open(GATEWAY.url(), route, headers, length));
        return open.get(open.size() - 1);
    }

    private static Admin.TestTeam newTeam() {
        return new Admin(GATEWAY.admin()).team();
    }

    /** The path of a document of 27 MB, which is built once. */
    private static String largeDocument() {
        if (largeDocument == null) {
            largeOwner = newTeam().member("owner").token().secret();
            for (int i = 0; i < 3; i++) {
                largeDocument = new Agent(GATEWAY.client(largeOwner)).append("main", "large", i + LARGE_TEXT);
                awaitNothingHeld();
            }
        }
        return "/v3/documents/" + largeDocument;
    }

    private static void anotherTeamIsServed() {
        bystander.save("captures", Agent.marker() + prose(300_000));
        assertThat(bystander.recall("main", "quince " + Agent.marker())).containsExactly("quince");
    }

    private static void awaitNothingHeld() {
        Agent.eventually(() -> assertThat(heldBytes()).isZero());
    }

    private static long heldBytes() {
        return GATEWAY.client(METRICS_TOKEN)
                .get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("memgate_held_bytes "))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.indexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    /** One sentence, since the fake upstream makes a memory of each. */
    private static String prose(int length) {
        return "plain words about a build ".repeat(length / 26);
    }
}
