package dev.memgate.agent;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Requests that are refused say why, in their dialect's shape, and reach nothing. */
class BadInputTest {

    private final Admin.TestTeam team = Admin.of(Gateway.shared()).team();
    private final Agent ana = Agent.of(Gateway.shared(), team.member("ana"));
    private final Client http = ana.http();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /v3/documents       | {}                                                               | content
            /v3/documents       | {'content':' \\n'}                                               | content
            /v3/documents       | {'content':7}                                                    | content
            /v3/documents       | {'content':'x','metadata':[]}                                    | metadata
            /v3/documents       | {'content':'x','metadata':{'n':1e999}}                           | metadata
            /v3/documents       | {'content':'x','containerTags':['a','b']}                        | containerTags
            /v3/documents       | {'content':'x','containerTag':'a','containerTags':['b']}         | containerTags
            /v3/documents       | {'content':'x','documentDate':'yesterday'}                       | documentDate
            /v3/documents/batch | {'documents':['x',{'content':''}]}                               | documents[1].content
            /v3/documents/list  | {'limit':'many'}                                                 | limit
            /v4/conversations   | {'conversationId':'c','messages':[{'role':'user','content':''}]} | messages
            /v4/memories        | {'memories':[{'content':'x','forgetAfter':'2027-01-01'}]}        | memories[0].forgetAfter
            /v4/search          | {'q':'x','threshold':2}                                          | threshold
            /v4/search          | {'q':'x','filepath':'/a'}                                        | filepath
            /v4/search          | {'q':'x','filters':{'NOT':[]}}                                   | filters.NOT
            /v4/search          | {'q':'x','filters':{'AND':[{'key':'memgate_member','value':'x'}]}} | filters.AND[0].key
            /v4/search          | {'q':'x','filters':{'OR':[{'key':'n','value':'x','filterType':'numeric'}]}} | filters.OR[0].value
            /v3/search          | {'q':'x','filters':{'AND':[{'key':'t','value':'x','filterType':'array_contains','ignoreCase':true}]}} | filters.AND[0].ignoreCase
            /ns/main/document   | {'content':'x','customId':'c'}                                   | customId
            /ns/main/search     | {'query':'x','filter':{'field':'n','operator':'like','value':1}} | filter.operator
            """)
    void aWrongFieldIsNamed(String path, String body, String field) {
        JsonNode error = refused(http.post(path, body.replace('\'', '"')), 400);

        assertThat(error.path("field").asString()).isEqualTo(field);
        assertThat(
                        path.startsWith("/ns")
                                ? error.at("/error/0/message").asString()
                                : error.path("error").asString())
                .startsWith(field);
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /v3/settings, 403", "POST, /v3/settings/reset, 403", "POST, /v3/connections/notion, 403",
        "POST, /v3/auth/scoped-key, 403", "DELETE, /v3/container-tags/main, 403", "POST, /v3/container-tags/merge, 403",
        "DELETE, /ns/main?moveTo=other, 403", "GET, /ns/main/connectors, 403", "GET, /connectors, 403",
        "PATCH, /organization, 403", "POST, /v3/documents/file, 403", "POST, /ns/main/document/file, 403",
        "POST, /v3/documents/documents, 404", "GET, /v3/me, 404", "GET, /v3/auth/account/memberships, 404",
        "POST, /ns/main/graph, 404", "PUT, /v4/search, 404", "GET, /v3/documents/..%2F..%2Fsettings, 404"
    })
    void aRouteThatIsNotServedIsRefusedWithAReason(String method, String path, int status) {
        refused(http.send(method, path, null), status);
    }

    @Test
    void bodiesPastALimitAreRefused() {
        refused(http.post("/v3/documents", "{\"content\": \"x\","), 400);
        refused(http.post("/v3/documents", "[".repeat(100_000)), 400);
        refused(http.post("/v3/documents", new byte[] {'{', (byte) 0xC3, '}'}), 400);
        refused(http.post("/v3/documents/batch", Map.of("documents", Collections.nCopies(601, "x"))), 400);
        refused(http.post("/v3/documents", Map.of("content", "x", "containerTag", "t".repeat(513))), 400);
        refused(http.post("/v3/documents", Map.of("content", "x".repeat(AgentHandler.MAX_BODY_BYTES))), 413);
    }

    @Test
    void aWrongTokenIsRefusedBeforeAnythingElse() {
        String word = marker();
        for (Client stranger : List.of(
                Gateway.shared().anonymous(),
                Gateway.shared().client("sm_" + "x".repeat(40)),
                Gateway.shared().admin())) {
            refused(stranger.post("/v3/documents", Map.of("content", word)), 401);
            refused(stranger.post("/ns/main/search", Map.of("query", word)), 401);
        }
        assertThat(FakeUpstream.shared().requests(word)).isEmpty();
    }

    @Test
    void settingsAreTakenAndNeverForwarded() {
        http.patch("/v3/settings", Map.of("filterPrompt", "x")).expect(200);
        http.patch("/ns/main", Map.of("supportingContext", "x")).expect(200);

        assertNothingHappened();
    }

    @Test
    void aBodyIsReadHoweverItWasSaved() {
        String body = "{\r\n \"content\": \"naïve\"\r\n}\r\n";

        for (byte[] bytes : List.of(("\uFEFF" + body).getBytes(UTF_8), body.getBytes(StandardCharsets.UTF_16))) {
            String id = http.with("Content-Type", "text/plain")
                    .post("//v3/documents/", bytes)
                    .expect(200)
                    .json()
                    .path("id")
                    .asString();
            assertThat(ana.get(id).path("content").asString()).isEqualTo("naïve");
        }
    }

    @Test
    void aScreenshotOfNearlyTenMegabytesBecomesAMarker() {
        byte[] image = new byte[7_500_000];
        new Random(1).nextBytes(image);

        String id = ana.save(
                "main", "See data:image/png;base64," + Base64.getEncoder().encodeToString(image) + " for the fault.");

        assertThat(ana.get(id).path("content").asString())
                .isEqualTo("See data:image/png;base64,[binary data removed, about 7500000 bytes] for the fault.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aFileIsTakenOnceThePolicyAllowsIt(String store) {
        team.policy(Map.of("fileUploads", true, "store", store));
        String word = marker();
        String form = Stream.of(
                        "name=\"file\"; filename=\"notes.txt\"\r\n\r\n" + word,
                        "name=\"containerTags\"\r\n\r\n[\"main\"]")
                .map(part -> "--b\r\nContent-Disposition: form-data; " + part + "\r\n")
                .collect(Collectors.joining("", "", "--b--\r\n"));

        refused(http.post("/v3/documents/file", form), 400);
        String id = http.with("Content-Type", "multipart/form-data; boundary=b")
                .post("/v3/documents/file", form)
                .expect(200)
                .json()
                .path("id")
                .asString();

        ana.delivered(id);
        assertThat(ana.recall("main", word)).containsExactly(word);
        http.delete("/v3/documents/" + id).expect(204);
        eventually(() -> assertThat(Gateway.shared().sql("SELECT id FROM outbox WHERE document_id = ?", id))
                .isEmpty());
        assertThat(FakeUpstream.shared().documentsContaining(word)).isEmpty();
    }

    private JsonNode refused(Reply reply, int status) {
        JsonNode error = reply.expect(status).json();
        assertThat(error.path("requestId").asString()).isEqualTo(reply.header("x-request-id"));
        assertThat(error.path("message").asString())
                .contains(error.path("code").asString(), error.path("details").asString());
        assertNothingHappened();
        return error;
    }

    private void assertNothingHappened() {
        assertThat(Gateway.shared().sql("SELECT id FROM document WHERE team_id = ?", team.id()))
                .isEmpty();
        assertThat(FakeUpstream.shared().requests(team.name() + ":")).isEmpty();
    }
}
