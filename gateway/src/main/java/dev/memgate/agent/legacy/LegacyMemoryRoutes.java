package dev.memgate.agent.legacy;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.WriteFields;
import dev.memgate.capture.Captures;
import dev.memgate.edit.MemoryCorrections;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.TagKind;
import dev.memgate.recall.PassageLists;
import java.time.Clock;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code /v4/memories} routes. The upstream no longer makes memories directly, so a new one is a short note. */
@Component
@RequiredArgsConstructor
class LegacyMemoryRoutes {

    private static final int MAX_NEW = 100;
    private static final int MAX_IDS = 500;
    private static final int DEFAULT_MAX_FORGET = 100;

    private final Captures captures;
    private final MemoryCorrections corrections;
    private final MemoryForgetting forgetting;
    private final PassageLists passages;
    private final Clock clock;

    Mono<AgentReply> create(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        List<WriteDraft> drafts = body.objects("memories", MAX_NEW).stream()
                .map(memory -> note(tag, memory, "content"))
                .toList();
        if (drafts.isEmpty()) {
            throw Problem.invalid("memories", "must have at least one item");
        }
        return captures.add(request.call(), drafts).map(saved -> {
            ObjectNode reply = Json.object()
                    .put("documentId", saved.size() == 1 ? saved.get(0).documentId() : null);
            ArrayNode memories = reply.putArray("memories");
            for (int i = 0; i < saved.size(); i++) {
                memories.add(saved(saved.get(i), drafts.get(i)).put("isStatic", false));
            }
            return AgentReply.created(reply);
        });
    }

    Mono<AgentReply> update(AgentRequest request) {
        JsonFields body = request.json();
        WriteDraft successor = note(ContainerTags.one(body), body, "newContent");
        String id = body.optionalText("id", TagKind.MAX_TAG_LENGTH);
        return (id != null
                        ? corrections.byId(request.call(), id, successor)
                        : corrections.byContent(request.call(), WriteFields.content(body, "content"), successor))
                .map(correction -> AgentReply.ok(saved(correction.successor(), successor)
                        .put("version", 2)
                        .put("parentMemoryId", correction.oldId())
                        .put("rootMemoryId", correction.oldId())));
    }

    Mono<AgentReply> forget(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        String id = body.optionalText("id", TagKind.MAX_TAG_LENGTH);
        return (id != null
                        ? forgetting
                                .byId(request.call(), tag, List.of(id), false)
                                .map(removals -> removals.get(0).orThrow())
                        : forgetting.byContent(request.call(), tag, WriteFields.content(body, "content")))
                .map(removal ->
                        AgentReply.ok(Json.object().put("id", removal.id()).put("forgotten", true)));
    }

    Mono<AgentReply> forgetMatching(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        boolean dryRun = body.flag("dryRun", false);
        int limit = body.integer("maxForget", 1, MAX_IDS, DEFAULT_MAX_FORGET);
        List<String> ids = body.texts("ids", MAX_IDS, TagKind.MAX_TAG_LENGTH);
        return (ids.isEmpty()
                        ? forgetting.matching(request.call(), tag, WriteFields.content(body, "query"), limit, dryRun)
                        : forgetting.byId(request.call(), tag, ids, dryRun))
                .map(removals ->
                        removals.stream().filter(RemovalOutcome::isDone).toList())
                .map(done -> AgentReply.ok(Json.object()
                        .put("dryRun", dryRun)
                        .put("count", done.size())
                        .putNull("forgetBatchId")
                        .put(
                                "summary",
                                (dryRun ? "Memories that would be forgotten: " : "Memories forgotten: ") + done.size())
                        .set(
                                dryRun ? "candidates" : "forgotten",
                                SharedReplyShapes.array(
                                        done,
                                        removal -> Json.object()
                                                .put("id", removal.id())
                                                .put("memory", removal.text())
                                                .put("score", 1)))));
    }

    Mono<AgentReply> list(AgentRequest request) {
        JsonFields body = request.json();
        List<String> tags = ContainerTags.forReading(body);
        ListRequest listing =
                ReadFields.listing(body, LegacyFilterParser.of(body), LegacyDocumentReads.MAX_PAGE_SIZE, false);
        String team = request.call().caller().teamId().toString();
        return passages.list(request.call(), tags, Passage.Kind.MEMORY, listing)
                .map(page -> AgentReply.ok(Json.object()
                        .set(
                                "memoryEntries",
                                SharedReplyShapes.array(page.items(), memory -> entry(memory, tags.get(0), team)))
                        .set("pagination", SharedReplyShapes.pagination(listing, page.total()))));
    }

    private static WriteDraft note(String tag, JsonFields memory, String contentKey) {
        if (memory.has("forgetAfter")) {
            // Taking it would keep for ever what the client wants gone.
            throw Problem.inField(
                    CallError.UNSUPPORTED, memory.path("forgetAfter"), "cannot be honoured by the upstream");
        }
        String date = WriteFields.date(memory.object("temporalContext"), "documentDate");
        return WriteDraft.text(
                tag,
                null,
                WriteFields.content(memory, contentKey),
                WriteFields.metadata(memory, "metadata"),
                new IngestOptions(null, Metadata.EMPTY, date, false, true));
    }

    /** Where something was taken out of the draft, the reply does not repeat what was sent. */
    private ObjectNode saved(WriteAcknowledgement saved, WriteDraft draft) {
        boolean whole = saved.removals().isEmpty();
        return SharedReplyShapes.acknowledgement(saved)
                .put("memory", whole ? draft.content() : "")
                .put("createdAt", SharedReplyShapes.time(clock.instant()))
                .putNull("forgetAfter")
                .putNull("forgetReason")
                .set("metadata", Json.tree(whole ? draft.metadata() : Metadata.EMPTY));
    }

    private static ObjectNode entry(Passage memory, String tag, String team) {
        ObjectNode node = SharedReplyShapes.times(
                        SharedReplyShapes.memory(memory), memory.createdAt(), memory.updatedAt())
                .put("spaceId", tag)
                .put("orgId", team)
                .put("sourceCount", 1);
        List.of("parentMemoryId", "rootMemoryId", "forgetAfter", "forgetReason", "memoryRelations", "temporalContext")
                .forEach(node::putNull);
        node.putArray("history");
        ArrayNode documentIds = node.putArray("documentIds");
        if (memory.source() != null) {
            documentIds.add(memory.source().id());
        }
        return node;
    }
}
