package dev.memgate.store.supermemory;

import static dev.memgate.store.supermemory.Rig.part;
import static dev.memgate.store.supermemory.Rig.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.MetadataFilter.Condition;
import dev.memgate.memory.MetadataFilter.Operator;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoredPart;
import dev.memgate.testing.Fault;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SupermemoryStoreTest {

    private final Rig rig = new Rig();

    @AfterEach
    void everyRequestKeptTheContract() {
        try (rig) {
            assertThat(rig.fake.refusals()).isEmpty();
        }
    }

    @Test
    void aHitIsAttributedByItsStampWhateverIdTheUpstreamUses() {
        rig.add(part("p1", "We deploy on Tuesdays. Lunch is at noon."));

        Passage hit = rig.search("deploy").block().get(0).passage();

        assertThat(hit.text()).isEqualTo("We deploy on Tuesdays.");
        assertThat(hit.source().id()).isNotEqualTo("p1");
        assertThat(hit.source().metadata().text(ProvenanceStamp.PART)).isEqualTo("p1");
    }

    @Test
    void everySearchOptionIsSent() {
        rig.add(part("p1", "We deploy on Tuesdays. Lunch is at noon."));
        var search = new SearchRequest(
                "deploy",
                SearchRequest.Mode.HYBRID,
                7,
                0.25,
                MetadataFilter.NONE,
                SearchRequest.Rerank.ORDER,
                true,
                true,
                true,
                true);

        List<SearchHit> hits = rig.store.search(rig.side, search).block();

        assertThat(rig.lastRequest().json()).isEqualTo(Json.MAPPER.readTree("""
                {"query": "deploy", "searchMode": "hybrid", "limit": 7, "threshold": 0.25, "rerank": "order",
                 "rewriteQuery": true, "include": {"documents": true, "related": true, "forgotten": true}}"""));
        assertThat(hits)
                .extracting(hit -> hit.passage().kind())
                .containsExactly(Passage.Kind.MEMORY, Passage.Kind.CHUNK);
        assertThat(hits.get(0).passage().related())
                .extracting(kin -> kin.memory().text())
                .containsExactly("Lunch is at noon.");
    }

    @Test
    void onlyTheGatewaysOwnHeadersGoOut() {
        rig.search("anything").block();
        assertThat(rig.lastRequest().headers())
                .containsOnlyKeys("host", "authorization", "accept", "user-agent", "content-type", "content-length");

        rig.store.memory(rig.side, "m1", false).block();
        assertThat(rig.lastRequest().headers().keySet())
                .isSubsetOf("host", "authorization", "accept", "user-agent", "content-length");
    }

    @Test
    void aProfileHasLastingAndRecentFactsAndTheBucketsAskedFor() {
        rig.add(part("p1", "Ana likes tabs.", Map.of("isStatic", true)), part("p2", "The build is red."));

        Profile profile = rig.store
                .profile(rig.side, MetadataFilter.NONE, List.of("work"))
                .block();

        assertThat(profile.lasting()).extracting(Profile.Fact::text).containsExactly("Ana likes tabs.");
        assertThat(profile.recent()).extracting(Profile.Fact::text).containsExactly("The build is red.");
        assertThat(profile.buckets()).containsOnlyKeys("work");
    }

    @ParameterizedTest
    @CsvSource({"0,10,1", "95,10,1", "7,100,2", "0,1100,3", "199,2,1", "240,50,1", "250,10,1", "2147483647,1,1", "0,0,1"
    })
    void anyStretchOfAListIsServedInFewCalls(int offset, int limit, int calls) {
        List<String> notes = IntStream.range(0, 250).mapToObj(i -> "Note " + i).toList();
        rig.add(notes.stream().map(note -> part(note, note)).toArray(OutgoingPart[]::new));
        var listing = new ListRequest(MetadataFilter.NONE, ListRequest.Sort.CREATED_AT, true, offset, limit, false);

        Page<Passage> page =
                rig.store.list(rig.side, Passage.Kind.MEMORY, listing).block();

        assertThat(page.total()).isEqualTo(250);
        assertThat(page.items().stream().map(Passage::text))
                .isEqualTo(notes.stream().skip(offset).limit(limit).toList());
        assertThat(rig.fake.requests("/list/")).hasSize(calls);
    }

    @ParameterizedTest
    @EnumSource(ListRequest.Sort.class)
    void everySortWorksForMemoriesAndChunks(ListRequest.Sort sort) {
        rig.add(part("p1", "One."), part("p2", "Two."));
        var listing = new ListRequest(MetadataFilter.NONE, sort, false, 0, 10, false);

        assertThat(Passage.Kind.values())
                .allSatisfy(kind -> assertThat(
                                rig.store.list(rig.side, kind, listing).block().items())
                        .extracting(Passage::text)
                        .containsExactly("Two.", "One."));
    }

    static Stream<Arguments> filters() {
        MetadataFilter red = MetadataFilter.is("colour", "Red");
        MetadataFilter big = new Condition("size", Operator.GT, 1, false);
        List<MetadataFilter> many = IntStream.range(0, 450)
                .<MetadataFilter>mapToObj(i -> new Condition("size", Operator.EQ, 451 - i, false))
                .toList();
        return Stream.of(
                Arguments.of(red, "one"),
                Arguments.of(MetadataFilter.is("colour", "red"), ""),
                Arguments.of(new Condition("colour", Operator.EQ, "red", true), "one"),
                Arguments.of(new Condition("colour", Operator.NEQ, "Red", false), "two"),
                Arguments.of(new Condition("colour", Operator.CONTAINS, "LU", true), "two"),
                Arguments.of(new Condition("colour", Operator.NOT_CONTAINS, "lu", false), "one"),
                Arguments.of(big, "two"),
                Arguments.of(new Condition("size", Operator.GTE, 1, false), "one two"),
                Arguments.of(new Condition("size", Operator.LT, 1.5, false), "one"),
                Arguments.of(new Condition("size", Operator.LTE, new BigDecimal("2.0"), true), "one two"),
                Arguments.of(new Condition("done", Operator.EQ, true, true), "one"),
                Arguments.of(new Condition("tags", Operator.ARRAY_CONTAINS, "b", false), "two"),
                Arguments.of(new Condition("tags", Operator.ARRAY_NOT_CONTAINS, "b", false), "one"),
                Arguments.of(MetadataFilter.all(List.of(red, big)), ""),
                Arguments.of(MetadataFilter.any(List.of(red, big)), "one two"),
                Arguments.of(new MetadataFilter.Any(List.of(red, MetadataFilter.NONE)), "one two"),
                Arguments.of(new MetadataFilter.All(List.of(red, MetadataFilter.NONE)), "one"),
                Arguments.of(new MetadataFilter.Any(List.of()), ""),
                Arguments.of(MetadataFilter.any(many), "two"));
    }

    @ParameterizedTest
    @MethodSource("filters")
    void filtersAreTranslatedInFull(MetadataFilter filter, String expected) {
        rig.add(
                part("p1", "one", Map.of("colour", "Red", "size", 1, "done", true, "tags", List.of("a"))),
                part("p2", "two", Map.of("colour", "Blue", "size", 2, "done", false, "tags", List.of("a", "b"))));
        var listing = new ListRequest(filter, ListRequest.Sort.POSITION, true, 0, 10, false);

        List<Passage> chunks =
                rig.store.list(rig.side, Passage.Kind.CHUNK, listing).block().items();

        assertThat(chunks.stream().map(Passage::text).collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void aFilterThatV5CannotExpressIsRefusedAndNeverDropped() {
        MetadataFilter deep = MetadataFilter.is("a", "b");
        for (int level = 0; level < 6; level++) {
            deep = new MetadataFilter.All(List.of(deep, MetadataFilter.is("a", "b")));
        }
        for (MetadataFilter filter : List.of(
                deep,
                MetadataFilter.is("two words", "b"),
                new Condition("a", Operator.GT, "1", false),
                new Condition("a", Operator.ARRAY_CONTAINS, "b", true))) {
            assertThat(problem(rig.store.profile(rig.side, filter, List.of())).error())
                    .isEqualTo(CallError.UNSUPPORTED);
        }
        assertThat(rig.fake.requests()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../document/p1", "..", "semantic", "a?include=x#y", "%2F;x", "记忆 1"})
    void aMemoryIdCannotChangeTheRoute(String id) {
        rig.add(part("p1", "A note."));

        assertThat(rig.store.memory(rig.side, id, true).blockOptional()).isEmpty();
        assertThat(rig.fake.requests().stream().skip(1))
                .allSatisfy(request -> assertThat(request.path()).matches("/ns/[^/]+/memories/[\\w%.]{3,}"));
    }

    @Test
    void matchingChangesNothingAndForgettingDoes() {
        rig.add(part("p1", "We deploy on Tuesdays."));

        String id = rig.store
                .matching(rig.side, "deploy " + "x".repeat(3000))
                .block()
                .get(0)
                .id();
        assertThat(rig.store.memory(rig.side, id, false).block().traits().isForgotten())
                .isFalse();

        rig.intake.forget(rig.side, List.of(id, "unknown")).block();
        Passage forgotten = rig.store.memory(rig.side, id, false).block();
        assertThat(forgotten.traits().isForgotten()).isTrue();
        assertThat(forgotten.source().metadata().text(ProvenanceStamp.PART)).isEqualTo("p1");
    }

    @Test
    void partsComeWithTheirContentInOneCall() {
        rig.add(part("p1", "One."), part("p2", "Two. Three."), part("p3", "Four."));

        List<StoredPart> parts =
                rig.store.parts(rig.side, List.of("p1", "p2", "absent"), true).block();

        assertThat(parts)
                .containsExactly(
                        new StoredPart("p1", StoredPart.Progress.DONE, null, "text", null, "One.", 1),
                        new StoredPart("p2", StoredPart.Progress.DONE, null, "text", null, "Two. Three.", 2));
        assertThat(rig.fake.requests()).hasSize(2);
    }

    @Test
    void anUpstreamThatCannotListContentIsAskedOnceAndThenReadDocumentByDocument() {
        rig.add(part("p1", "One."), part("p2", "Two."));
        String option = "\"content\":true";
        rig.fake.inject(Fault.status(400).containing(option));

        for (int round = 0; round < 2; round++) {
            assertThat(rig.store.parts(rig.side, List.of("p1", "p2"), true).block())
                    .extracting(StoredPart::content)
                    .containsExactly("One.", "Two.");
        }
        assertThat(rig.fake.requests(option)).hasSize(1);
    }

    @Test
    void anUnknownNamespaceIsEmpty() {
        rig.fake.inject(Fault.reply(404, "{\"error\":\"Namespace not found\"}"));

        assertThat(rig.search("anything").block()).isEmpty();
        assertThat(rig.store.profile(rig.side, MetadataFilter.NONE, List.of()).block())
                .isEqualTo(Profile.EMPTY);
        assertThat(rig.store.parts(rig.side, List.of("p1"), true).block()).isEmpty();
    }

    @Test
    void textInRepliesIsRepairedAndOptionalDetailsMayBeAbsent() {
        rig.fake.inject(Fault.reply(200, """
                {"results": [{"id": "m1", "memory": "cut \\ud83d", "similarity": 1.2,
                  "metadata": {"k\\u0000": ["\\u0000"], "gone": null}, "system": {"updatedAt": "2026-01-02T03:04:05Z"}}]}"""));

        SearchHit hit = rig.search("cut").block().get(0);

        assertThat(hit.score()).isEqualTo(1);
        assertThat(hit.passage().text()).isEqualTo("cut \uFFFD");
        assertThat(hit.passage().metadata().values()).isEqualTo(Map.of("k\uFFFD", List.of("\uFFFD")));
        assertThat(hit.passage().createdAt()).isEqualTo("2026-01-02T03:04:05Z");
        assertThat(hit.passage().source()).isNull();
    }

    @Test
    void detailsOfAnotherTypeAndFieldsThatAreNewAreSkipped() {
        rig.fake.inject(Fault.reply(200, """
        {"news": [{"results": [1]}], "results": [{"novelty": {"id": "wrong", "deep": [[{}]]}, "id": "m1",
          "version": {"n": 2}, "isLatest": [false], "metadata": ["odd"], "system": {"createdAt": {"s": 1}},
          "included": {"related": 3, "document": {"title": ["t"], "metadata": {"memgate_part": "p1"}, "id": "d1"}},
          "memory": "kept", "similarity": 0.7}]}"""));

        Passage passage = rig.search("kept").block().get(0).passage();

        assertThat(passage.id()).isEqualTo("m1");
        assertThat(passage.text()).isEqualTo("kept");
        assertThat(passage.traits()).isEqualTo(Passage.Traits.PLAIN);
        assertThat(passage.metadata()).isEqualTo(Metadata.EMPTY);
        assertThat(passage.stamp(ProvenanceStamp.PART)).isEqualTo("p1");
    }
}
