package dev.memgate.agent.mcp;

import static dev.memgate.agent.mcp.McpTool.Argument.optional;
import static dev.memgate.agent.mcp.McpTool.Argument.required;
import static dev.memgate.agent.mcp.McpTool.Effect.READS;

import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.call.Call;
import dev.memgate.identity.Caller;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.pool.TagKind;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.PassageLists;
import java.util.List;
import java.util.Locale;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** The tools that list and get. Their text is their data as JSON, in which no memory can pass for anything else. */
@Component
@RequiredArgsConstructor
class BrowseTools {

    private static final int MAX_PAGE_SIZE = 100;
    private static final List<McpTool.Argument> PAGED = McpTool.inSpace(
            optional("page", "integer", "From 1."), optional("limit", "integer", "Items on a page, at most 100."));

    private final DocumentCatalogue catalogue;
    private final PassageLists passages;

    List<McpTool> all() {
        return List.of(
                new McpTool(
                        List.of("listDocuments", "list_documents"),
                        "Lists a space's documents, newest first.",
                        READS,
                        "document.list",
                        PAGED,
                        this::documents),
                new McpTool(
                        List.of("getDocument", "get_document"),
                        "Gives one document with its text.",
                        READS,
                        "document.get",
                        List.of(required("documentId", "An id from the list of documents.")),
                        this::document),
                new McpTool(
                        List.of("listMemories", "list_memories"),
                        "Lists a space's memories, newest first.",
                        READS,
                        "memory.list",
                        PAGED,
                        this::memories),
                new McpTool(
                        List.of("listSpaces", "list_spaces"),
                        "Lists the spaces that you can read.",
                        READS,
                        "tag.list",
                        List.of(),
                        (call, arguments) -> spaces(call)),
                new McpTool(
                        List.of("whoAmI", "who_am_i"),
                        "Says whose token this is, and for which team.",
                        READS,
                        "session.get",
                        List.of(),
                        (call, arguments) -> caller(call)));
    }

    Mono<McpToolOutput> spaces(Call call) {
        return catalogue
                .tags(call)
                .map(tags -> output(Json.object()
                        .set(
                                "spaces",
                                SharedReplyShapes.array(
                                        tags,
                                        use -> Json.object()
                                                .put("containerTag", use.tag())
                                                .put("documentCount", use.documents())
                                                .put("lastActivityAt", SharedReplyShapes.time(use.updatedAt()))))));
    }

    private Mono<McpToolOutput> documents(Call call, JsonFields arguments) {
        ListRequest listing = ReadFields.listing(arguments, MetadataFilter.NONE, MAX_PAGE_SIZE, false);
        return catalogue
                .list(call, List.of(McpTool.tag(arguments)), listing, false)
                .map(page -> output(Json.object()
                        .set("documents", SharedReplyShapes.array(page.items(), BrowseTools::row))
                        .set("pagination", SharedReplyShapes.pagination(listing, page.total()))));
    }

    private Mono<McpToolOutput> document(Call call, JsonFields arguments) {
        return catalogue
                .get(call, null, arguments.text("documentId", TagKind.MAX_TAG_LENGTH))
                .map(document ->
                        output(Json.object().set("document", row(document).put("content", document.content()))));
    }

    private Mono<McpToolOutput> memories(Call call, JsonFields arguments) {
        ListRequest listing = ReadFields.listing(arguments, MetadataFilter.NONE, MAX_PAGE_SIZE, false);
        return passages.list(call, List.of(McpTool.tag(arguments)), Passage.Kind.MEMORY, listing)
                .map(page -> output(Json.object()
                        .set(
                                "memoryEntries",
                                SharedReplyShapes.array(
                                        page.items(),
                                        memory -> Json.object()
                                                .put("id", memory.id())
                                                .put("memory", memory.text())
                                                .put("createdAt", SharedReplyShapes.time(memory.createdAt()))))
                        .set("pagination", SharedReplyShapes.pagination(listing, page.total()))));
    }

    private static Mono<McpToolOutput> caller(Call call) {
        Caller caller = call.caller();
        return Mono.just(output(Json.object()
                .put("userId", caller.memberId().toString())
                .put("name", caller.memberName())
                .put("email", caller.email())
                .put("team", caller.teamName())
                .put("role", caller.role().name().toLowerCase(Locale.ROOT))
                .put("cli", caller.cli())
                .put("machine", caller.machine())));
    }

    private static ObjectNode row(Document document) {
        return SharedReplyShapes.times(
                        Json.object().put("id", document.id()), document.createdAt(), document.updatedAt())
                .put("title", document.title())
                .put("summary", document.summary())
                .put("status", SharedReplyShapes.status(document.status()));
    }

    private static McpToolOutput output(ObjectNode data) {
        return new McpToolOutput(data.toString(), data);
    }
}
