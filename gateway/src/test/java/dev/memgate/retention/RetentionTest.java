package dev.memgate.retention;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionTest {
    private static final String TAG = Agent.REPOSITORY;
    private static final Map<String, Object> RETENTION =
            Map.of("retention", Map.of("transcripts", "30d", "notes", "90d"));
    private static final Map<String, String> REASON = Map.of("reason", "Case 12");

    private final Gateway gateway = Gateway.shared();
    private final FakeUpstream upstream = FakeUpstream.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final Client admin = gateway.admin();
    private final String word = marker();

    @Test
    void oldDocumentsLeaveTheStoreButAStandingNoteStays() {
        Client owner = team.person("Olive", "owner").api();
        String transcript = aged(ana.save(TAG, word + " transcript", Agent.TRANSCRIPT), 31);
        String oldNote = aged(ana.save(TAG, word + " old"), 91);
        aged(ana.save(TAG, word + " young"), 31);
        String standing = aged(ana.save(TAG, word + " standing"), 91);
        owner.put(team.path() + "/memories/" + standing + "/standing", null).expect(204);
        aged(ana.append(TAG, "log", word + " continued"), 91);
        ana.delivered(ana.append(TAG, "log", "today"));

        assertThat(owner.post(team.path() + "/policy/preview", Map.of("policy", RETENTION))
                        .expect(200)
                        .json()
                        .path("expiring")
                        .toString())
                .isEqualTo("{\"transcripts\":1,\"notes\":1}");
        runJobs();
        assertThat(stored()).hasSize(5);

        team.policy(RETENTION);
        eventually(() -> assertThat(stored()).containsExactlyInAnyOrder("young", "standing", "continued"));
        ana.http().get("/v3/documents/" + transcript).expect(404);
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, oldNote)).contains("document.expire ok");
    }

    @Test
    void aNoteThatStopsStandingHasItsWholeTimeLeft() {
        Client owner = team.person("Olive", "owner").api();
        String ended = aged(ana.save(TAG, word + " ended"), 91);
        String superseded = aged(ana.save(TAG, word + " superseded"), 91);
        aged(ana.save(TAG, word + " old"), 91);
        String notes = team.path() + "/memories/";
        owner.put(notes + ended + "/standing", null).expect(204);
        owner.put(notes + superseded + "/standing", null).expect(204);

        owner.delete(notes + ended + "/standing").expect(204);
        String pool = owner.get(notes + superseded).json().at("/memory/pool").asString();
        owner.post(
                        team.path() + "/pools/" + pool + "/memories",
                        Map.of("text", word + " new", "supersedes", superseded))
                .expect(200);
        team.policy(RETENTION);

        eventually(() -> assertThat(stored()).containsExactlyInAnyOrder("ended", "new"));
        owner.get(notes + superseded).expect(200);
    }

    @Test
    void underAHoldDeletesAndEditsOnlyHideUntilItIsLifted() {
        Client owner = team.person("Olive", "owner").api();
        String note = ana.delivered(ana.save(TAG, word + " first"));
        edit(note, "second");
        eventually(() -> assertThat(stored()).containsExactly("second"));
        String transcript = ana.delivered(ana.save(TAG, word + " transcript", Agent.TRANSCRIPT));
        aged(ana.save(TAG, word + " old"), 91);
        ana.delivered(ana.save("own", word + " forgotten"));
        String memory = ana.hits("own", word).path(0).path("id").asString();

        admin.put(team.path() + "/hold", REASON).expect(200);
        admin.put(team.path() + "/hold", REASON).expect(200);
        team.policy(RETENTION);
        edit(note, "third");
        eventually(() -> assertThat(gateway.sql("SELECT 1 FROM held_removal WHERE document_id = ?", note))
                .hasSize(1));
        ana.http().delete("/v3/documents/" + note).expect(204);
        ana.http().delete("/v3/documents/" + transcript).expect(204);
        ana.http()
                .delete("/v4/memories", Map.of("containerTag", "own", "id", memory))
                .expect(200);
        owner.delete(team.path() + "/hold").expect(403);
        admin.post("/api/purges", Map.of("documentIds", List.of(note), "reason", "A leak"))
                .expect(409);
        runJobs();

        assertThat(ana.everything(TAG, word))
                .contains(word + " old")
                .doesNotContain(word + " first", word + " second", word + " third", word + " transcript");
        assertThat(ana.recall("own", word)).isEmpty();
        assertThat(gateway.sql("SELECT 1 FROM outbox WHERE team_id = ?", team.id()))
                .isEmpty();
        assertThat(stored()).containsExactlyInAnyOrder("second", "third", "transcript", "old", "forgotten");
        assertThat(unconfirmedForgets()).isEqualTo(1);
        assertThat(admin.get("/api/holds/documents").text()).contains(note, transcript);
        assertThat(admin.get("/api/documents/" + note + "/text")
                        .expect(200)
                        .json()
                        .findValuesAsString("text"))
                .containsExactly(word + " first", word + " second", word + " third");
        assertThat(owner.get("/api/documents/" + note + "/text").text()).doesNotContain(word);
        assertThat(admin.post(team.path() + "/traces", Map.of("text", word))
                        .expect(200)
                        .text())
                .contains(word + " third");
        assertThat(owner.post(team.path() + "/traces", Map.of("text", word))
                        .expect(200)
                        .text())
                .contains(word + " old")
                .doesNotContain(word + " second", word + " third");
        admin.get("/api/documents/" + transcript + "/text").expect(403);
        assertThat(admin.post(team.path() + "/private-looks", Map.of("documentId", transcript, "reason", "Case 12"))
                        .expect(200)
                        .text())
                .contains(word + " transcript");

        admin.delete(team.path() + "/hold").expect(204);
        runJobs();
        eventually(() -> assertThat(stored()).containsExactly("forgotten"));
        eventually(() -> assertThat(unconfirmedForgets()).isZero());
        assertThat(gateway.sql("SELECT 1 FROM any_version WHERE document_id = ?", note))
                .isEmpty();
    }

    @Test
    void aHoldOnAPersonCoversTheirWritingAloneAndStopsTheirErasure() {
        Browser person = team.person("Pat", "member");
        var pat = new Agent(gateway.client(person.connect("codex", "laptop")));
        aged(pat.save(TAG, word + " held"), 91);
        aged(ana.save(TAG, word + " free"), 91);
        String path = "/api/people/" + person.id();
        Map<String, String> erasure = Map.of("reason", "A request", "sharedMemories", "delete");

        admin.put(team.path() + "/hold", REASON).expect(200);
        admin.put(path + "/erasure", erasure).expect(409);
        admin.put(path + "/hold", REASON).expect(200);
        admin.delete(team.path() + "/hold").expect(204);
        team.policy(RETENTION);
        runJobs();

        eventually(() -> assertThat(stored()).containsExactly("held"));
        assertThat(admin.put(path + "/erasure", erasure).expect(409).text()).contains("legal hold");
        assertThat(admin.get(path + "/export").text()).contains("legalHold");
        admin.put(path + "/roles", Map.of("roles", List.of("admin"))).expect(200);
        person.api().delete(path + "/hold").expect(409);
        admin.put(path + "/roles", Map.of("roles", List.of())).expect(200);
        assertThat(pat.recall(TAG, word)).hasSize(1);

        admin.delete(path + "/hold").expect(204);
        runJobs();
        eventually(() -> assertThat(stored()).isEmpty());
    }

    @Test
    void textThatNeverReachedTheStoreIsHeldToo() {
        admin.put(team.path() + "/hold", REASON).expect(200);
        Fault refusal = upstream.inject(Fault.status(400).containing(word));
        String id = ana.save(TAG, word + " refused");
        eventually(() -> assertThat(ana.states(id)).containsExactly("failed"));
        refusal.close();
        String letter = admin.get(team.path() + "/dead-letters")
                .json()
                .at("/deadLetters/0/id")
                .asString();

        admin.delete(team.path() + "/dead-letters/" + letter).expect(409);
        ana.http().delete("/v3/documents/" + id).expect(204);
        assertThat(admin.get("/api/documents/" + id + "/text").text()).contains(word + " refused");

        admin.delete(team.path() + "/hold").expect(204);
        runJobs();
        assertThat(admin.get(team.path() + "/dead-letters").json().path("deadLetters"))
                .isEmpty();
    }

    @Test
    void withNoCapturesATranscriptIsAcknowledgedAndNothingOfItIsKept() {
        String earlier = ana.delivered(ana.save(TAG, "From before.", Agent.TRANSCRIPT));
        team.policy(Map.of("captures", "none"));

        var metadata = new HashMap<>(Agent.TRANSCRIPT);
        metadata.put("title", word);
        String id = ana.add(
                Map.of("containerTag", TAG, "customId", "session", "content", word + " marked", "metadata", metadata));
        assertThat(ana.append(TAG, "session", word + " unmarked")).isEqualTo(id);
        ana.converse(TAG, "chat", word + " turn");
        ana.http()
                .patch("/v3/documents/" + earlier, Map.of("content", word + " patched"))
                .expect(409);
        ana.delivered(ana.save(TAG, "Notes are still kept."));

        assertThat(upstream.requests(word)).isEmpty();
        assertThat(gateway.sql(
                        "SELECT * FROM part WHERE side_id IN (SELECT id FROM side WHERE team_id = ?)", team.id()))
                .hasSize(2);
        assertThat(gateway.sql("SELECT * FROM document WHERE team_id = ?", team.id())
                        .toString())
                .doesNotContain(word);
    }

    @Test
    void aPolicyCanKeepALoneUrlFromTheUpstream() {
        team.policy(Map.of("urlContent", "refuse"));
        String url = "https://wiki.example/" + word;

        for (String content :
                List.of(url, "\uFEFF " + url.toUpperCase(Locale.ROOT) + "\r\n", url + "<private>a b</private>")) {
            assertThat(ana.http()
                            .post("/v3/documents", Map.of("containerTag", TAG, "content", content))
                            .expect(400)
                            .text())
                    .contains("only a URL");
        }
        assertThat(upstream.requests(word)).isEmpty();

        ana.append(TAG, "links", "See this:\n");
        ana.delivered(ana.append(TAG, "links", "See this:\n" + url));
        assertThat(upstream.documentsContaining(word))
                .extracting(FakeUpstream.Document::content)
                .containsExactly("<" + url + ">");
    }

    @ParameterizedTest
    @CsvSource({"90d, 90d", "' 48 H', 2d", "90s, 90s", "6M,", "0d,", "90,", "1y,", "36501d,", "-1d,"})
    void aTimeIsReadAsPeopleWriteItOrRefused(String given, String read) {
        Reply reply = admin.put(team.path(), Map.of("policy", Map.of("retention", Map.of("notes", given))))
                .expect(read == null ? 400 : 200);
        assertThat(reply.text()).contains(read == null ? "policy.retention.notes" : "\"notes\":\"" + read + "\"");
    }

    private String aged(String id, int days) {

        eventually(() -> assertThat(gateway.sql("SELECT 1 FROM outbox WHERE document_id = ?", id))
                .isEmpty());
        gateway.sql(
                "UPDATE document SET created_at = now() - ? * interval '1 day', updated_at = now() - ? * interval '1 day' WHERE id = ?",
                days,
                days,
                id);
        return id;
    }

    private void edit(String id, String text) {
        ana.http()
                .patch("/v3/documents/" + id, Map.of("content", word + " " + text))
                .expect(200);
        ana.delivered(id);
        gateway.sql("UPDATE part SET searchable = true WHERE document_id = ?", id);
    }

    private int unconfirmedForgets() {
        return gateway.sql(
                        "SELECT 1 FROM forgotten_memory JOIN side s ON s.id = side_id WHERE s.team_id = ? AND confirmed_at IS NULL",
                        team.id())
                .size();
    }

    /** What the upstream holds of this test's text, without the marker. */
    private List<String> stored() {
        return upstream.documentsContaining(word).stream()
                .map(document -> document.content().replace(word, "").strip())
                .toList();
    }

    private void runJobs() {
        RetentionFinisher finisher = gateway.bean(RetentionFinisher.class);
        finisher.expire().then(finisher.release()).block();
    }
}
