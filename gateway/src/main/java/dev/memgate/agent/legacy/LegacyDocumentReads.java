package dev.memgate.agent.legacy;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.each;
import static dev.memgate.agent.SharedReplyShapes.nulls;
import static dev.memgate.agent.SharedReplyShapes.time;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Account;
import dev.memgate.agent.SharedReplyShapes.Chunk;
import dev.memgate.agent.SharedReplyShapes.Pagination;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.PassageLists;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The legacy routes that get and list documents. */
@Component
@RequiredArgsConstructor
class LegacyDocumentReads {

    static final int MAX_PAGE_SIZE = 1100;

    private static final Map<String, ?> UNUSED_IN_A_ROW = nulls("connectionId", "filepath", "url");
    private static final Map<String, ?> UNUSED_IN_A_WHOLE = nulls("source", "ogImage", "raw");

    private record Row(
            String id,
            @JsonUnwrapped Times times,
            @Nullable String customId,
            @Nullable String title,
            String type,
            @Nullable String summary,
            String status,
            Map<String, Object> metadata,
            List<String> containerTags,
            @JsonInclude(NON_NULL) @Nullable String content,
            @JsonAnyGetter Map<String, ?> unused) {}

    private record Whole(
            @JsonUnwrapped Row row,
            @Nullable String content,
            Account memgate,
            String dreamingStatus,
            String taskType,
            @JsonAnyGetter Map<String, ?> unused) {}

    private record DatedChunk(@JsonUnwrapped Chunk chunk, String createdAt) {}

    private record Chunks(String documentId, int total, List<DatedChunk> chunks) {}

    private record Rows(List<Row> memories, Pagination pagination) {}

    private record Unfinished(int totalCount, List<Row> documents) {}

    private final DocumentCatalogue catalogue;
    private final PassageLists passages;

    Mono<AgentReply> get(AgentRequest request) {
        return catalogue.get(request.call(), null, request.path("id")).map(document -> {
            Account account = SharedReplyShapes.account(document);
            String dreaming = SharedReplyShapes.dreamingStatus(document.status());
            return AgentReply.ok(
                    new Whole(row(document, null), document.content(), account, dreaming, "memory", UNUSED_IN_A_WHOLE));
        });
    }

    Mono<AgentReply> chunks(AgentRequest request) {
        String id = request.path("id");
        return passages.ofDocument(request.call(), null, id, Passage.Kind.CHUNK)
                .map(chunks -> SharedReplyShapes.numbered(
                        chunks,
                        (chunk, i) -> new DatedChunk(SharedReplyShapes.chunk(chunk, i), time(chunk.createdAt()))))
                .map(chunks -> AgentReply.ok(new Chunks(id, chunks.size(), chunks)));
    }

    Mono<AgentReply> list(AgentRequest request) {
        JsonFields body = request.json();
        ListRequest listing = ReadFields.listing(body, LegacyFilterParser.of(body), MAX_PAGE_SIZE, false);
        return catalogue
                .list(request.call(), ContainerTags.forReading(body), listing, body.flag("includeContent", false))
                .map(page -> AgentReply.ok(new Rows(
                        each(page.items(), document -> row(document, document.content())),
                        SharedReplyShapes.pagination(listing, page.total()))));
    }

    Mono<AgentReply> processing(AgentRequest request) {
        return catalogue
                .unfinished(request.call())
                .map(found -> AgentReply.ok(new Unfinished(found.size(), each(found, one -> row(one, null)))));
    }

    private static Row row(Document document, @Nullable String content) {
        return new Row(
                document.id(),
                new Times(document.createdAt(), document.updatedAt()),
                document.customId(),
                document.title(),
                document.type(),
                document.summary(),
                SharedReplyShapes.status(document.status()),
                document.metadata().values(),
                List.of(document.tag()),
                content,
                UNUSED_IN_A_ROW);
    }
}
