package dev.memgate.agent.mcp;

import static dev.memgate.agent.SharedReplyShapes.each;
import static dev.memgate.agent.SharedReplyShapes.time;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Pagination;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.call.Call;
import dev.memgate.identity.Caller;
import dev.memgate.input.Json;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.pool.SpaceNames;
import dev.memgate.pool.TagKind;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.PassageLists;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The tools that list and get. Their text is their data as JSON, in which no memory can pass for anything else. */
@Component
@RequiredArgsConstructor
class BrowseTools {

    private static final int MAX_PAGE_SIZE = 100;

    private record Space(String containerTag, long documentCount, String lastActivityAt) {}

    private record SharedSpace(String name, String containerTag, String team) {}

    /** The spaces are the tags that have been written under, and the shared ones are those that take a team's notes. */
    private record Spaces(List<Space> spaces, List<SharedSpace> sharedSpaces) {}

    private record Row(
            String id,
            @JsonUnwrapped Times times,
            @Nullable String title,
            @Nullable String summary,
            String status) {}

    private record Whole(@JsonUnwrapped Row row, @Nullable String content) {}

    private record Rows(List<Row> documents, Pagination pagination) {}

    private record Entry(String id, String memory, String createdAt) {}

    private record Entries(List<Entry> memoryEntries, Pagination pagination) {}

    private record Identity(
            UUID userId, String name, @Nullable String email, String team, String role, String cli, String machine) {}

    private final DocumentCatalogue catalogue;
    private final PassageLists passages;
    private final SpaceNames spaceNames;

    Mono<McpToolOutput> spaces(Call call) {
        return catalogue
                .tags(call)
                .map(tags -> each(tags, use -> new Space(use.tag(), use.documents(), time(use.updatedAt()))))
                .zipWhen(
                        used -> spaceNames.shared(call.caller()),
                        (used, shared) -> output(new Spaces(
                                used,
                                each(shared, space -> new SharedSpace(space.name(), space.tag(), space.team())))));
    }

    Mono<McpToolOutput> documents(Call call, McpArguments arguments) {
        ListRequest listing = ReadFields.listing(arguments.fields(), MetadataFilter.NONE, MAX_PAGE_SIZE, false);
        return catalogue
                .list(call, arguments.tags(), listing, false)
                .map(page -> markedOutput(new Rows(
                        each(page.items(), BrowseTools::row), SharedReplyShapes.pagination(listing, page.total()))));
    }

    Mono<McpToolOutput> document(Call call, McpArguments arguments) {
        return catalogue
                .get(call, null, arguments.fields().text("documentId", TagKind.MAX_TAG_LENGTH))
                .map(document -> markedOutput(Map.of("document", new Whole(row(document), document.content()))));
    }

    Mono<McpToolOutput> memories(Call call, McpArguments arguments) {
        ListRequest listing = ReadFields.listing(arguments.fields(), MetadataFilter.NONE, MAX_PAGE_SIZE, false);
        return passages.list(call, arguments.tags(), Passage.Kind.MEMORY, listing)
                .map(page -> markedOutput(new Entries(
                        each(page.items(), memory -> new Entry(memory.id(), memory.text(), time(memory.createdAt()))),
                        SharedReplyShapes.pagination(listing, page.total()))));
    }

    static Mono<McpToolOutput> caller(Call call) {
        Caller who = call.caller();
        String role = NameRules.of(who.role());
        return Mono.just(output(new Identity(
                who.memberId(), who.memberName(), who.email(), who.teamName(), role, who.cli(), who.machine())));
    }

    private static Row row(Document document) {
        var times = new Times(document.createdAt(), document.updatedAt());
        String status = SharedReplyShapes.status(document.status());
        return new Row(document.id(), times, document.title(), document.summary(), status);
    }

    private static McpToolOutput output(Object data) {
        return new McpToolOutput(Json.MAPPER.writeValueAsString(data), data);
    }

    static McpToolOutput markedOutput(Object data) {
        return new McpToolOutput(McpToolOutput.marked(data).toString(), data);
    }
}
