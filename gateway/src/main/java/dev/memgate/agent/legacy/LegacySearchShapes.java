package dev.memgate.agent.legacy;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.time;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Content;
import dev.memgate.agent.SharedReplyShapes.Hit;
import dev.memgate.agent.SharedReplyShapes.ProfileSections;
import dev.memgate.agent.SharedReplyShapes.Relative;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchHit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Search results in the legacy shapes. */
final class LegacySearchShapes {
    record Results(List<?> results, int total, long timing) {}

    @JsonInclude(NON_NULL)
    record Briefing(ProfileSections profile, @Nullable Results searchResults) {}

    @JsonInclude(NON_NULL)
    record LegacyHit(
            @JsonUnwrapped Hit hit,
            String updatedAt,
            @Nullable List<Origin> documents,
            @Nullable Context context) {}

    record Origin(
            String id,
            @JsonInclude(NON_NULL) @Nullable String title,
            String type,
            @Nullable String summary,
            Map<String, Object> metadata,
            @JsonUnwrapped Times times) {}

    record Context(List<DatedRelative> parents, List<DatedRelative> children, List<DatedRelative> related) {}

    record DatedRelative(@JsonUnwrapped Relative relative, String updatedAt) {}

    /** The hits within one document, the best first. */
    record DocumentHits(
            String documentId,
            @JsonUnwrapped Times times,
            double score,
            @Nullable String title,
            String type,
            Map<String, Object> metadata,
            List<ScoredChunk> chunks,
            @JsonUnwrapped @Nullable Summary about,
            @JsonUnwrapped @Nullable Content text) {}

    record ScoredChunk(String content, double score, boolean isRelevant, int position) {}

    record Summary(@Nullable String summary) {}

    private LegacySearchShapes() {}

    static LegacyHit hit(SearchHit hit, boolean withDocuments, boolean withRelated) {
        Passage passage = hit.passage();
        Passage.Source source = passage.source();
        return new LegacyHit(
                SharedReplyShapes.hit(hit),
                time(passage.updatedAt()),
                withDocuments && source != null ? List.of(origin(source)) : null,
                withRelated ? context(passage) : null);
    }

    static DocumentHits group(List<SearchHit> hits, boolean withSummary, @Nullable Content text) {
        Passage.Source source = source(hits.get(0));
        return new DocumentHits(
                source.id(),
                new Times(source.createdAt(), source.updatedAt()),
                hits.get(0).score(),
                source.title(),
                source.type(),
                source.metadata().values(),
                SharedReplyShapes.numbered(
                        hits, (hit, i) -> new ScoredChunk(hit.passage().text(), hit.score(), true, i)),
                withSummary ? new Summary(source.summary()) : null,
                text);
    }

    /** A hit that names no document stands for itself. */
    static Passage.Source source(SearchHit hit) {
        Passage own = hit.passage();
        return own.source() != null
                ? own.source()
                : new Passage.Source(own.id(), null, "text", null, own.metadata(), own.createdAt(), own.updatedAt());
    }

    private static Origin origin(Passage.Source source) {
        var times = new Times(source.createdAt(), source.updatedAt());
        Map<String, Object> metadata = source.metadata().values();
        return new Origin(source.id(), source.title(), source.type(), source.summary(), metadata, times);
    }

    private static Context context(Passage passage) {
        Function<Passage.Kinship, List<DatedRelative>> kin = kinship -> SharedReplyShapes.related(
                passage, kinship, (shape, memory) -> new DatedRelative(shape, time(memory.updatedAt())));
        return new Context(
                kin.apply(Passage.Kinship.PARENT),
                kin.apply(Passage.Kinship.CHILD),
                kin.apply(Passage.Kinship.SIBLING));
    }
}
