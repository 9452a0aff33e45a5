package dev.memgate.agent.legacy;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.PassageLists;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The legacy routes that get and list documents. */
@Component
@RequiredArgsConstructor
class LegacyDocumentReads {

    static final int MAX_PAGE_SIZE = 1100;

    private final DocumentCatalogue catalogue;
    private final PassageLists passages;

    Mono<AgentReply> get(AgentRequest request) {
        return catalogue
                .get(request.call(), null, request.path("id"))
                .map(document -> AgentReply.ok(SharedReplyShapes.withReceipts(row(document), document)
                        .put("content", document.content())
                        .put("dreamingStatus", SharedReplyShapes.dreamingStatus(document.status()))
                        .put("taskType", "memory")
                        .putNull("source")
                        .putNull("ogImage")
                        .putNull("raw")));
    }

    Mono<AgentReply> chunks(AgentRequest request) {
        String id = request.path("id");
        return passages.ofDocument(request.call(), null, id, Passage.Kind.CHUNK).map(chunks -> {
            ObjectNode reply = Json.object().put("documentId", id).put("total", chunks.size());
            ArrayNode rows = reply.putArray("chunks");
            chunks.forEach(chunk -> rows.add(SharedReplyShapes.chunk(chunk, rows.size())
                    .put("createdAt", SharedReplyShapes.time(chunk.createdAt()))));
            return AgentReply.ok(reply);
        });
    }

    Mono<AgentReply> list(AgentRequest request) {
        JsonFields body = request.json();
        ListRequest listing = ReadFields.listing(body, LegacyFilterParser.of(body), MAX_PAGE_SIZE, false);
        return catalogue
                .list(request.call(), ContainerTags.forReading(body), listing, body.flag("includeContent", false))
                .map(page -> AgentReply.ok(Json.object()
                        .set(
                                "memories",
                                SharedReplyShapes.array(
                                        page.items(),
                                        document -> document.content() == null
                                                ? row(document)
                                                : row(document).put("content", document.content())))
                        .set("pagination", SharedReplyShapes.pagination(listing, page.total()))));
    }

    Mono<AgentReply> processing(AgentRequest request) {
        return catalogue
                .unfinished(request.call())
                .map(documents -> AgentReply.ok(Json.object()
                        .put("totalCount", documents.size())
                        .set("documents", SharedReplyShapes.array(documents, LegacyDocumentReads::row))));
    }

    private static ObjectNode row(Document document) {
        return SharedReplyShapes.times(
                        Json.object().put("id", document.id()), document.createdAt(), document.updatedAt())
                .put("customId", document.customId())
                .put("title", document.title())
                .put("type", document.type())
                .put("summary", document.summary())
                .put("status", SharedReplyShapes.status(document.status()))
                .putNull("connectionId")
                .putNull("filepath")
                .putNull("url")
                .set("metadata", Json.tree(document.metadata()))
                .set("containerTags", Json.array().add(document.tag()));
    }
}
