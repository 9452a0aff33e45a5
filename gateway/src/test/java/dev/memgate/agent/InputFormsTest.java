package dev.memgate.agent;

import static dev.memgate.testing.Agent.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.pool.GitRemote;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Remotes, dates and compressed bodies in the forms that real clients send. */
class InputFormsTest {

    private static final String AZURE_HTTPS = "https://acme@dev.azure.com/acme/shop/_git/widgets";
    private static final String AZURE_SSH = "git@ssh.dev.azure.com:v3/acme/shop/widgets";

    private final Admin.TestTeam team = Admin.of(Gateway.shared()).team();
    private final Agent ana = Agent.of(Gateway.shared(), team.member("ana"));
    private final Agent bo = Agent.of(Gateway.shared(), team.member("bo"));
    private final String word = Agent.marker();

    @Test
    void aFolderIsNoSharedPool() {
        String folder = "C:\\src\\widgets";
        saveProjectNote(folder);
        int asked = upstreamRequests().size();

        assertThat(recall(bo, folder)).isEmpty();
        assertThat(upstreamRequests().stream().skip(asked)).noneMatch(FakeUpstream.Request::isRecall);
        assertThat(recall(ana, folder)).contains(word);
    }

    @Test
    void aHookRecallsWhatWasSavedUnderAnotherAddressOfTheRepository() {
        saveProjectNote(AZURE_SSH);

        assertThat(recall(bo, AZURE_HTTPS)).contains(word).doesNotContain("transcript");
        assertThat(bo.everything(GitRemote.parse(AZURE_SSH).tag(), word)).contains(word);
    }

    @Test
    void aPinGivesPluginsOnePoolForEveryAddress() {
        team.policy(Map.of("pins", List.of(Map.of("pool", "widgets", "remotes", List.of(AZURE_HTTPS)))));

        ana.delivered(ana.save(GitRemote.parse(AZURE_SSH).tag(), word));

        assertThat(bo.recall(GitRemote.parse(AZURE_HTTPS).tag(), word)).containsExactly(word);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-01-31T09:00:00+0100, 2026-01-31T08:00:00Z",
        "2026-01-31T09:00:00.000+01:00, 2026-01-31T09:00:00.000+01:00",
        "Sat Jan 31 2026 09:00:00 GMT+0100 (Central European Standard Time), 2026-01-31T08:00:00Z",
        "Sat Jan 31 09:00:00 2026, 2026-01-31T09:00:00"
    })
    void theUpstreamIsGivenTheSameTime(String given, String sent) {
        ana.delivered(ana.add(Map.of("content", word, "documentDate", given)));

        assertThat(upstreamRequests())
                .filteredOn(FakeUpstream.Request::isWrite)
                .singleElement()
                .matches(write -> write.contains("\"date\":\"" + sent + "\""));
    }

    @Test
    void anAmbiguousDateIsRefused() {
        Reply reply = ana.http().post("/v3/documents", Map.of("content", word, "documentDate", "01/02/2026"));

        assertThat(reply.expect(400).text()).contains("documentDate", "day or the month");
        assertThat(upstreamRequests()).isEmpty();
    }

    /** The range is empty only if both of its ends are read as one instant. Plus signs are left unescaped. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31T09:00:00+0100",
                "2026-01-31 09:00:00 +0100",
                "2026-01-31 09:00:00+01",
                "Sat Jan 31 09:00:00 2026 +0100",
                "Sat Jan 31 08:00:00 GMT 2026",
                "Sat Jan 31 2026 09:00:00 GMT+0100",
                "2026-01-31 03:00:00 -0500"
            })
    void anAdminQueryTakesTheSameForms(String since) {
        String query = "/api/audit/events?since=" + since.replace(" ", "%20") + "&until=2026-01-31T08:00:0";

        team.api().get(query + "1Z").expect(200);
        assertThat(team.api().get(query + "0Z").expect(400).text()).contains("later than since");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "X-GZIP", "deflate", "identity, gzip"})
    void aCompressedWriteIsStored(String coding) throws IOException {
        Reply reply = ana.http().with("Content-Encoding", coding).post("/v3/documents", pack(coding, note()));

        ana.delivered(reply.expect(200).json().path("id").asString());
        assertThat(FakeUpstream.shared().documentsContaining(word)).hasSize(1);
    }

    @Test
    void theOtherDoorsUnpackToo() throws IOException {
        Client agent = ana.http().with("Content-Encoding", "gzip");
        Client admin = team.api().with("Content-Encoding", "gzip");

        agent.post("/hooks/recall", pack("gzip", "{\"prompt\": \"x\"}")).expect(200);
        agent.with("Accept", "application/json, text/event-stream")
                .post("/mcp", pack("gzip", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}"))
                .expect(200);
        agent.get("/self/token").expect(200);
        admin.put(team.path() + "/service-accounts/ci", pack("gzip", "{\"role\": \"reader\"}"))
                .expect(200);
        admin.put(team.path(), pack("gzip", " ".repeat(1 << 20) + "{}")).expect(413);
    }

    @Test
    void aCharacterSetGivenAsTheContentEncodingIsIgnored() {
        ana.http()
                .with("Content-Encoding", "UTF-8")
                .post("/v3/documents", note().getBytes(UTF_8))
                .expect(200);

        eventually(() ->
                assertThat(FakeUpstream.shared().documentsContaining(word)).hasSize(1));
    }

    @Test
    void aBodyThatCannotBeUnpackedIsRefusedForItsCompression() throws IOException {
        byte[] packed = pack("gzip", note());
        byte[] wrongSum = packed.clone();
        wrongSum[packed.length - 6] ^= 1;

        assertRefused("br", packed, 415, "br");
        assertRefused("gzip, gzip", packed, 415, "gzip, gzip");
        assertRefused("deflate", packed, 400, "deflate compression");
        assertRefused("gzip", note().getBytes(UTF_8), 400, "gzip compression");
        assertRefused("gzip", wrongSum, 400, "gzip compression");
        assertRefused("gzip", Arrays.copyOf(packed, packed.length - 4), 400, "gzip compression");
        assertRefused("gzip", Arrays.copyOf(packed, packed.length + 4), 400, "gzip compression");
    }

    @Test
    void aBombIsRefusedAtTheLimit() throws IOException {
        byte[] megabyte = pack("gzip", " ".repeat(1 << 20));
        var bomb = new ByteArrayOutputStream();
        for (int i = 0; i < 4096; i++) {
            bomb.write(megabyte);
        }

        assertRefused("gzip", bomb.toByteArray(), 413, "larger than");
    }

    private void assertRefused(String coding, byte[] body, int status, String cause) {
        Reply reply = ana.http().with("Content-Encoding", coding).post("/v3/documents", body);

        assertThat(reply.expect(status).text()).contains(cause).doesNotContain("UTF-8");
        assertThat(upstreamRequests()).isEmpty();
    }

    private String note() {
        return "{\"content\": \"" + word + "\"}";
    }

    private static byte[] pack(String coding, String text) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = coding.equals("deflate") ? new DeflaterOutputStream(packed) : new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    private List<FakeUpstream.Request> upstreamRequests() {
        return FakeUpstream.shared().requests(team.name() + ":");
    }

    private void saveProjectNote(String remote) {
        var turns = List.of(Map.of("role", "user", "content", "Remember this: " + word));
        JsonNode saved = ana.http()
                .post("/hooks/capture", Map.of("remote", remote, "scope", "project", "turns", turns))
                .expect(200)
                .json();
        ana.delivered(saved.path("id").asString());
        ana.delivered(saved.at("/notes/0/id").asString());
    }

    private String recall(Agent agent, String remote) {
        return agent.http()
                .post("/hooks/recall", Map.of("prompt", word, "remote", remote))
                .expect(200)
                .text();
    }
}
