package dev.memgate.store.supermemory;

import static dev.memgate.store.supermemory.Rig.part;
import static dev.memgate.store.supermemory.Rig.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.UploadedFile;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreWriter.Outcome;
import dev.memgate.store.StoredPart;
import dev.memgate.store.StoredPart.Progress;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SupermemoryWriterTest {

    private static final String UNCOUNTED = """
            {"documents": [{"id": "theirs", "type": "text", "metadata": {"memgate_part": "p1"},
              "system": {"status": "done", "dreamingStatus": "done"}}]}""";

    private final Rig rig = new Rig();

    @AfterEach
    void everyRequestKeptTheContract() {
        try (rig) {
            assertThat(rig.fake.refusals()).isEmpty();
        }
    }

    @Test
    void aLostReplyIsNotRetriedHereAndAReplayStoresNothingTwice() {
        List<OutgoingPart> parts = List.of(part("p1", "One."), part("p2", "Two."));
        rig.write().block();
        rig.fake.inject(Fault.storeThenReset().times(1));

        assertThat(problem(rig.intake.add(rig.side, parts)).error()).isEqualTo(CallError.UPSTREAM_UNAVAILABLE);
        assertThat(rig.fake.requests("/batch")).hasSize(1);
        rig.intake.add(rig.side, parts).block();

        assertThat(rig.fake.documents().stream().skip(1))
                .extracting(FakeUpstream.Document::id, FakeUpstream.Document::content, FakeUpstream.Document::writes)
                .containsExactly(tuple("p1", "One.", 2), tuple("p2", "Two.", 2));
    }

    @Test
    void optionsGoWhereV5WantsThem() {
        var options = new IngestOptions("About builds", new Metadata(Map.of("repo", "w")), "2026-01-02", true, true);
        var part = new OutgoingPart("p1", "https://example.com/guide", new Metadata(Map.of("n", 1)), options, null);

        rig.add(part);
        assertThat(rig.lastRequest().json()).isEqualTo(Json.MAPPER.readTree("""
                {"id": "p1", "content": "https://example.com/guide", "metadata": {"n": 1}, "group": {"repo": "w"},
                 "supportingContext": "About builds", "date": "2026-01-02", "taskType": "superrag", "dreaming": "instant"}"""));

        rig.add(part, part);
        assertThat(rig.lastRequest().json().propertyNames())
                .containsExactlyInAnyOrder("documents", "taskType", "dreaming");
    }

    @Test
    void aFailedItemInsideA200FailsTheCall() {
        rig.fake.inject(Fault.refusesDocument().containing("Two."));

        Problem problem = problem(rig.intake.add(rig.side, List.of(part("p1", "One."), part("p2", "Two."))));

        assertThat(problem.error()).isEqualTo(CallError.UPSTREAM_REFUSED);
        assertThat(problem.message()).isEqualTo("Supermemory refused 1 of 2 documents in a batch.");
    }

    @Test
    void aBatchReplyThatLeavesItemsOutConfirmsNothing() {
        rig.fake.inject(Fault.reply(200, "{\"results\": [], \"count\": 0, \"failed\": 0}"));

        assertThat(problem(rig.intake.add(rig.side, List.of(part("p1", "One."), part("p2", "Two."))))
                        .error())
                .isEqualTo(CallError.UPSTREAM_UNAVAILABLE);
    }

    @Test
    void anUploadThatMayHaveArrivedIsLookedForFirst() {
        var file = new UploadedFile(
                "a\"\r\nX: 名.txt",
                ByteBuffer.wrap("Line\r\n--\r\n".getBytes(UTF_8)),
                "text",
                "text/plain; charset=utf-8");
        var part = new OutgoingPart("p1", "", Rig.stamps("p1"), IngestOptions.NONE, file);
        rig.fake.inject(Fault.reset().times(1));
        rig.fake.inject(Fault.storeThenReset().onWrites().times(1));

        problem(rig.intake.upload(rig.side, part, false));
        problem(rig.intake.upload(rig.side, part, true));
        String storeId = rig.intake.upload(rig.side, part, true).block();

        assertThat(rig.fake.documents())
                .extracting(FakeUpstream.Document::id, FakeUpstream.Document::content)
                .containsExactly(tuple(storeId, "Line\r\n--\r\n"));
    }

    @Test
    void removeAndRelabelTellDoneFromMissingFromBusy() {
        rig.fake.inject(Fault.staysProcessing().containing("Slow."));
        rig.add(part("quick", "Quick."), part("slow", "Slow."));
        OutgoingPart relabelled = part("quick", "", Map.of("topic", "new"));

        assertThat(rig.intake.relabel(rig.side, "quick", relabelled).block()).isEqualTo(Outcome.DONE);
        assertThat(rig.intake.relabel(rig.side, "slow", relabelled).block()).isEqualTo(Outcome.BUSY);
        assertThat(rig.intake.relabel(rig.side, "absent", relabelled).block()).isEqualTo(Outcome.MISSING);
        FakeUpstream.Document stored = rig.fake.documents().get(0);
        assertThat(stored.content()).isEqualTo("Quick.");
        assertThat(stored.metadata()).isEqualTo(Json.tree(relabelled.metadata()));

        assertThat(rig.intake
                        .remove(rig.side, List.of("quick", "slow", "absent"))
                        .block())
                .isEqualTo(Map.of("quick", Outcome.DONE, "slow", Outcome.BUSY, "absent", Outcome.MISSING));
    }

    @Test
    void aDeleteErrorUnderAnIdOfTheUpstreamsOwnConfirmsNothing() {
        rig.fake.inject(
                Fault.reply(200, "{\"count\": 1, \"errors\": [{\"id\": \"theirs\", \"error\": \"Processing\"}]}"));

        assertThat(rig.intake.remove(rig.side, List.of("p1", "p2")).block())
                .isEqualTo(Map.of("p1", Outcome.BUSY, "p2", Outcome.BUSY));
    }

    @Test
    void aMemoryThatCouldNotBeForgottenFailsTheCall() {
        rig.fake.inject(Fault.reply(200, "{\"count\": 0, \"errors\": [{\"id\": \"m1\", \"error\": \"Locked\"}]}"));

        assertThat(problem(rig.intake.forget(rig.side, List.of("m1"))).error())
                .isEqualTo(CallError.UPSTREAM_UNAVAILABLE);
    }

    @Test
    void oneCallGivesEveryKindOfReceipt() {
        rig.fake.inject(Fault.staysProcessing().containing("slow"));
        rig.fake.inject(Fault.staysDreaming().containing("dreamy"));
        rig.fake.inject(Fault.failsProcessing().containing("broken"));
        rig.fake.inject(Fault.noMemories().containing("empty"));
        rig.fake.inject(Fault.notFoundAfterWrite().containing("late"));
        List<String> ids = List.of("slow", "dreamy", "broken", "empty", "late", "fine");
        rig.add(ids.stream().map(id -> part(id, "A note.")).toArray(OutgoingPart[]::new));

        assertThat(rig.intake.receipts(rig.side, ids).block())
                .extracting(StoredPart::id, StoredPart::progress, StoredPart::memoryCount)
                .containsExactly(
                        tuple("slow", Progress.PROCESSING, 0),
                        tuple("dreamy", Progress.INDEXED, 0),
                        tuple("broken", Progress.FAILED, 0),
                        tuple("empty", Progress.DONE, 0),
                        tuple("fine", Progress.DONE, 1));
        assertThat(rig.fake.requests()).hasSize(2);
    }

    @Test
    void aCountThatTheListLeavesOutIsAskedFor() {
        rig.fake.inject(Fault.reply(200, "{\"counts\": [{\"id\": \"theirs\", \"memoryCount\": 0}]}")
                .containing("memory-counts"));
        rig.fake.inject(Fault.reply(200, UNCOUNTED));

        assertThat(rig.intake.receipts(rig.side, List.of("p1")).block())
                .extracting(StoredPart::memoryCount)
                .containsExactly(0);
    }

    @Test
    void anUpstreamThatCannotCountIsAskedOnce() {
        rig.fake.inject(Fault.status(404).containing("memory-counts"));
        rig.fake.inject(Fault.reply(200, UNCOUNTED));

        for (int round = 0; round < 2; round++) {
            assertThat(rig.intake.receipts(rig.side, List.of("p1")).block())
                    .extracting(StoredPart::memoryCount)
                    .containsExactly(-1);
        }
        assertThat(rig.fake.requests("memory-counts")).hasSize(1);
    }
}
