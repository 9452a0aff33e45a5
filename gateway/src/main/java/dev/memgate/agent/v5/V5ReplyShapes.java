package dev.memgate.agent.v5;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.nulls;
import static dev.memgate.agent.SharedReplyShapes.time;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Chunk;
import dev.memgate.agent.SharedReplyShapes.Hit;
import dev.memgate.agent.SharedReplyShapes.Memory;
import dev.memgate.agent.SharedReplyShapes.Pagination;
import dev.memgate.agent.SharedReplyShapes.ProfileSections;
import dev.memgate.agent.SharedReplyShapes.Relative;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The model in v5's shapes. Times and states go under the key {@code system}. */
final class V5ReplyShapes {
    private static final Map<String, ?> NO_SOURCE = nulls("source");

    @JsonInclude(NON_NULL)
    record V5Hit(
            @JsonUnwrapped Hit hit,
            boolean isLatest,
            boolean isInference,
            Times system,
            @Nullable Included included) {}

    @JsonInclude(NON_NULL)
    record V5Memory(
            @JsonUnwrapped Memory memory,
            Times system,
            @Nullable Included included) {}

    @JsonInclude(NON_NULL)
    record V5Chunk(
            @JsonUnwrapped Chunk chunk,
            Map<String, String> system,
            @Nullable String documentId) {}

    record V5Document(
            String id,
            @Nullable String title,
            String type,
            @Nullable String summary,
            Map<String, Object> metadata,
            Object system) {}

    record DocumentState(
            @JsonUnwrapped Times times,
            String status,
            String dreamingStatus,
            @JsonAnyGetter Map<String, ?> unused) {}

    @JsonInclude(NON_NULL)
    record Included(@Nullable V5Document document, @Nullable Family related) {}

    record Family(List<V5Relative> parents, List<V5Relative> children, List<V5Relative> siblings) {}

    record V5Relative(String id, @JsonUnwrapped Relative relative, Map<String, String> system) {}

    /** A profile's fact, or a forgotten memory. */
    record MemoryText(String id, String memory) {}

    record V5Pagination(
            @JsonUnwrapped Pagination pages,
            boolean hasMore,
            @Nullable String nextCursor) {}

    private V5ReplyShapes() {}

    static V5Hit hit(SearchHit hit, boolean withDocument, boolean withRelated) {
        Passage passage = hit.passage();
        Passage.Traits traits = passage.traits();
        Included included = included(passage, withDocument, withRelated);
        return new V5Hit(SharedReplyShapes.hit(hit), traits.isLatest(), traits.isInference(), times(passage), included);
    }

    static V5Memory memory(Passage memory) {
        return memory(memory, false, false);
    }

    static V5Memory memory(Passage memory, boolean withDocument, boolean withRelated) {
        return new V5Memory(
                SharedReplyShapes.memory(memory), times(memory), included(memory, withDocument, withRelated));
    }

    static V5Chunk chunk(Passage chunk, int position, @Nullable String documentId) {
        return new V5Chunk(
                SharedReplyShapes.chunk(chunk, position), Map.of("createdAt", time(chunk.createdAt())), documentId);
    }

    static V5Document document(Document document) {
        var state = new DocumentState(
                new Times(document.createdAt(), document.updatedAt()),
                SharedReplyShapes.status(document.status()),
                SharedReplyShapes.dreamingStatus(document.status()),
                NO_SOURCE);
        Map<String, Object> metadata = document.metadata().values();
        return new V5Document(document.id(), document.title(), document.type(), document.summary(), metadata, state);
    }

    static ProfileSections profile(Profile profile) {
        return SharedReplyShapes.profile(
                profile, SharedReplyShapes.PROFILE_SECTIONS, fact -> new MemoryText(fact.id(), fact.text()));
    }

    static V5Pagination pagination(ListRequest listing, long total) {
        boolean more = listing.offset() + listing.limit() < total;
        return new V5Pagination(SharedReplyShapes.pagination(listing, total), more, null);
    }

    private static Times times(Passage passage) {
        return new Times(passage.createdAt(), passage.updatedAt());
    }

    private static @Nullable Included included(Passage passage, boolean withDocument, boolean withRelated) {
        Passage.Source source = passage.source();
        V5Document document = withDocument && source != null ? document(source) : null;
        Family family = withRelated
                ? new Family(
                        relatives(passage, Passage.Kinship.PARENT),
                        relatives(passage, Passage.Kinship.CHILD),
                        relatives(passage, Passage.Kinship.SIBLING))
                : null;
        return document == null && family == null ? null : new Included(document, family);
    }

    private static V5Document document(Passage.Source source) {
        var times = new Times(source.createdAt(), source.updatedAt());
        Map<String, Object> metadata = source.metadata().values();
        return new V5Document(source.id(), source.title(), source.type(), source.summary(), metadata, times);
    }

    private static List<V5Relative> relatives(Passage passage, Passage.Kinship kinship) {
        return SharedReplyShapes.related(
                passage,
                kinship,
                (shape, memory) -> new V5Relative(memory.id(), shape, Map.of("updatedAt", time(memory.updatedAt()))));
    }
}
