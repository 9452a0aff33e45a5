package dev.memgate.store.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.UploadedFile;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreWriter.Outcome;
import dev.memgate.store.StoredPart;
import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class LocalStoreTest {
    private static final ListRequest OLDEST_FIRST =
            new ListRequest(MetadataFilter.NONE, ListRequest.Sort.CREATED_AT, true, 0, 100, false);

    private final LocalPool pool = new LocalPool();

    @Test
    void aHitIsAMemoryOrAChunkUnderOneIdAndNamesItsSource() {
        pool.with("Kafka topics\r\nare kept for a week.", Map.of(ProvenanceStamp.DOCUMENT, "d1", "size", 3));

        Passage memory = pool.search("kafka").get(0).passage();
        Passage chunk = pool.search(SearchRequest.plain("kafka", SearchRequest.Mode.CHUNKS, 5, 0, MetadataFilter.NONE))
                .get(0)
                .passage();

        assertThat(memory.kind()).isEqualTo(Passage.Kind.MEMORY);
        assertThat(chunk.kind()).isEqualTo(Passage.Kind.CHUNK);
        assertThat(chunk.id()).isEqualTo(memory.id()).matches("\\w+");
        assertThat(memory.source().id()).isEqualTo("p1");
        assertThat(memory.source().title()).isEqualTo("Kafka topics");
        assertThat(memory.metadata().values()).isEqualTo(Map.of(ProvenanceStamp.DOCUMENT, "d1", "size", 3));
        assertThat(pool.store.memory(pool.side, memory.id(), false).block()).isEqualTo(memory);
    }

    @Test
    void noSideSeesOrChangesAnother() {
        SearchHit hit = pool.with("Kafka keeps events.").search("kafka broker").get(0);
        var other = new LocalPool();

        assertThat(other.search("kafka")).isEmpty();
        assertThat(other.list(OLDEST_FIRST).total()).isZero();
        assertThat(other.profile(MetadataFilter.NONE)).isEqualTo(Profile.EMPTY);
        assertThat(other.store.matching(other.side, "kafka").block()).isEmpty();
        assertThat(other.store.memory(other.side, hit.passage().id(), false).block())
                .isNull();
        assertThat(other.store.parts(other.side, List.of("p1"), true).block()).isEmpty();

        other.with("Kafka one.", "Kafka two.", "Kafka three.");
        other.intake.forget(other.side, List.of(hit.passage().id())).block();
        other.intake
                .relabel(other.side, "p1", LocalPool.part("p1", "", Map.of("a", "b")))
                .block();
        other.intake.remove(other.side, List.of("p1")).block();

        assertThat(pool.search("kafka broker")).containsExactly(hit);
    }

    @Test
    void concurrentReplaysStoreEachPartOnceAndRemovalLeavesNothing() {
        List<OutgoingPart> parts = IntStream.range(0, 5)
                .mapToObj(i -> LocalPool.part("p" + i, "Kafka broker" + i, Map.of()))
                .toList();

        Flux.range(0, 4).flatMap(attempt -> pool.intake.add(pool.side, parts)).blockLast();

        assertThat(pool.list(OLDEST_FIRST).total()).isEqualTo(5);
        assertThat(column("max(chunks)", "local_term")).isEqualTo(5L);
        assertThat(pool.intake.remove(pool.side, List.of("p0", "nothing")).block())
                .isEqualTo(Map.of("p0", Outcome.DONE, "nothing", Outcome.MISSING));
        assertThat(column("max(chunks)", "local_term")).isEqualTo(4L);

        pool.intake.remove(pool.side, List.of("p1", "p2", "p3", "p4")).block();

        assertThat(column("chunks", "local_side")).isEqualTo(0L);
        assertThat(List.of("local_term", "local_chunk", "local_part", "local_vector"))
                .allMatch(table -> column("count(*)", table).equals(0L));
    }

    @Test
    void filtersApplyBeforeTheLimit() {
        pool.with("Kafka is mentioned here among many other matters.", Map.of("team", "data"));
        pool.with(("kafka " + "-".repeat(450) + "\n").repeat(300), Map.of("team", "web"));
        MetadataFilter data = MetadataFilter.is("team", "data");

        assertThat(pool.search(SearchRequest.plain("kafka", SearchRequest.Mode.MEMORIES, 1, 0, data)))
                .extracting(hit -> hit.passage().source().id())
                .containsExactly("p1");
        assertThat(pool.list(OLDEST_FIRST.withFilter(data)).total()).isEqualTo(1);
        assertThat(pool.profile(data).lasting())
                .extracting(Profile.Fact::partId)
                .containsExactly("p1");

        assertThat(pool.intake
                        .relabel(pool.side, "p1", LocalPool.part("p1", "", Map.of("team", "ops")))
                        .block())
                .isEqualTo(Outcome.DONE);
        assertThat(pool.list(OLDEST_FIRST.withFilter(data)).items()).isEmpty();
    }

    @Test
    void listsInPages() {
        pool.with("one", "two", "three");

        Page<Passage> page =
                pool.list(new ListRequest(MetadataFilter.NONE, ListRequest.Sort.UPDATED_AT, false, 1, 5, false));

        assertThat(page.items()).extracting(Passage::text).containsExactly("two", "one");
        assertThat(page.total()).isEqualTo(3);
        assertThat(pool.list(OLDEST_FIRST.withRange(9, 5))).isEqualTo(new Page<>(List.of(), 3));
    }

    @Test
    void aForgottenMemoryIsGoneUnlessAskedFor() {
        pool.with("Kafka " + "is fine. ".repeat(60) + "\n\n" + "Redis is fine too. ".repeat(100));
        String id = pool.search("kafka").get(0).passage().id();

        pool.intake.forget(pool.side, List.of(id, "unknown")).block();

        for (SearchRequest.Mode mode : SearchRequest.Mode.values()) {
            assertThat(pool.search(SearchRequest.plain("kafka", mode, 5, 0, MetadataFilter.NONE)))
                    .isEmpty();
        }
        assertThat(List.of(pool.search("redis"), pool.list(OLDEST_FIRST), pool.profile(MetadataFilter.NONE))
                        .toString())
                .contains("Redis")
                .doesNotContain("Kafka");
        assertThat(pool.store.matching(pool.side, "kafka").block()).isEmpty();
        assertThat(pool.store.memory(pool.side, id, false).block().traits().isForgotten())
                .isTrue();
        assertThat(pool.search(new SearchRequest(
                        "kafka",
                        SearchRequest.Mode.HYBRID,
                        5,
                        0,
                        MetadataFilter.NONE,
                        SearchRequest.Rerank.NONE,
                        false,
                        false,
                        true,
                        true)))
                .hasSize(1);
        assertThat(pool.list(new ListRequest(MetadataFilter.NONE, ListRequest.Sort.POSITION, true, 0, 1, true))
                        .items())
                .extracting(Passage::id)
                .containsExactly(id);
    }

    @Test
    void theProfileHasTheLatestNotesAndThenTranscripts() {
        pool.with("older note", "x".repeat(1_500)).with("a chat", Map.of(ProvenanceStamp.KIND, "TRANSCRIPT"));

        Profile profile = pool.profile(MetadataFilter.NONE);

        assertThat(profile.lasting())
                .extracting(Profile.Fact::text)
                .containsExactly("x".repeat(499) + "…", "older note");
        assertThat(profile.recent()).extracting(Profile.Fact::partId).containsExactly("p3");
    }

    @Test
    void matchingNeedsEveryTermAndAtLeastOne() {
        pool.with("The staging database is old and slow.", "The staging queue.", "Staging databases");

        assertThat(pool.store.matching(pool.side, "the staging database").block())
                .extracting(Profile.Fact::partId)
                .containsExactly("p3", "p1");
        assertThat(pool.store.matching(pool.side, "the").block()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"A sentence, with \"quotes\" and {braces}\\. \r\n", "😀", "数据库没有空格", " \n\n\n x", "NULL"})
    void aLongPartComesBackExactly(String unit) {
        String content = "." + unit.repeat(30_000 / unit.length());
        pool.with(content);

        StoredPart stored =
                pool.store.parts(pool.side, List.of("p1"), true).block().get(0);

        assertThat(stored.content()).isEqualTo(content);
        assertThat(stored.memoryCount()).isGreaterThan(30);
        assertThat(pool.list(OLDEST_FIRST).items())
                .allSatisfy(chunk -> assertThat(chunk.text()).isNotBlank().hasSizeLessThanOrEqualTo(800));
        assertThat(pool.intake.receipts(pool.side, List.of("p1")).block().get(0).content())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void indexesATextFile(String encoding) throws IOException {
        OutgoingPart file = file("\uFEFFKafka notes".getBytes(encoding));

        assertThat(pool.intake.accepts(file.upload())).isTrue();
        assertThat(pool.intake.upload(pool.side, file, false).block()).isEqualTo("f1");
        assertThat(pool.texts("kafka")).containsExactly("Kafka notes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%PDF-1.7 all ASCII", "\u0089PNG", "PK\0\0", ""})
    void refusesAnyOtherFile(String bytes) {
        OutgoingPart file = file(bytes.getBytes(StandardCharsets.ISO_8859_1));

        assertThat(pool.intake.accepts(file.upload())).isFalse();
        assertThatThrownBy(() -> pool.intake.upload(pool.side, file, false).block())
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.error()).isEqualTo(CallError.UPSTREAM_REFUSED));
    }

    private static OutgoingPart file(byte[] bytes) {
        return new OutgoingPart(
                "f1",
                "",
                Metadata.EMPTY,
                IngestOptions.NONE,
                new UploadedFile("notes", ByteBuffer.wrap(bytes), null, null));
    }

    private Object column(String expression, String table) {
        return Gateway.shared()
                .sql("SELECT " + expression + " AS value FROM " + table + " WHERE side_id = ?", pool.side.id())
                .get(0)
                .get("value");
    }
}
