package dev.memgate.agent.legacy;

import static dev.memgate.agent.SharedReplyShapes.each;
import static dev.memgate.agent.SharedReplyShapes.nulls;
import static dev.memgate.agent.SharedReplyShapes.time;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Acknowledgement;
import dev.memgate.agent.SharedReplyShapes.Forgotten;
import dev.memgate.agent.SharedReplyShapes.Memory;
import dev.memgate.agent.SharedReplyShapes.Pagination;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.agent.WriteFields;
import dev.memgate.capture.Captures;
import dev.memgate.edit.MemoryCorrections;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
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
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The {@code /v4/memories} routes. The upstream no longer makes memories directly, so a new one is a short note. */
@Component
@RequiredArgsConstructor
class LegacyMemoryRoutes {

    private static final int MAX_NEW = 100;
    private static final int MAX_IDS = 500;
    private static final int DEFAULT_MAX_FORGET = 100;

    private static final Map<String, ?> UNUSED_IN_A_NOTE = nulls("forgetAfter", "forgetReason");
    private static final Map<String, ?> UNUSED_IN_AN_ENTRY = nulls(
            "parentMemoryId", "rootMemoryId", "forgetAfter", "forgetReason", "memoryRelations", "temporalContext");

    private record Note(
            @JsonUnwrapped Acknowledgement saved,
            String memory,
            String createdAt,
            Map<String, Object> metadata,
            @JsonAnyGetter Map<String, ?> unused) {}

    private record NewNote(@JsonUnwrapped Note note, boolean isStatic) {}

    private record NewNotes(@Nullable String documentId, List<NewNote> memories) {}

    private record Successor(@JsonUnwrapped Note note, int version, String parentMemoryId, String rootMemoryId) {}

    private record Match(String id, String memory, int score) {}

    /** The matches go under {@code candidates} in a dry run, and otherwise under {@code forgotten}. */
    private record Matches(
            boolean dryRun,
            int count,
            @Nullable String forgetBatchId,
            String summary,
            @JsonAnyGetter Map<String, List<Match>> matches) {}

    private record Entry(
            @JsonUnwrapped Memory memory,
            @JsonUnwrapped Times times,
            String spaceId,
            UUID orgId,
            int sourceCount,
            List<Object> history,
            List<String> documentIds,
            @JsonAnyGetter Map<String, ?> unused) {}

    private record Entries(List<Entry> memoryEntries, Pagination pagination) {}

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
        return captures.add(request.call(), body.atLeastOne("memories", drafts))
                .map(saved -> AgentReply.created(new NewNotes(
                        saved.size() == 1 ? saved.get(0).documentId() : null,
                        SharedReplyShapes.numbered(saved, (one, i) -> new NewNote(saved(one, drafts.get(i)), false)))));
    }

    Mono<AgentReply> update(AgentRequest request) {
        JsonFields body = request.json();
        WriteDraft successor = note(ContainerTags.one(body), body, "newContent");
        String id = body.optionalText("id", TagKind.MAX_TAG_LENGTH);
        return (id != null
                        ? corrections.byId(request.call(), id, successor)
                        : corrections.byContent(request.call(), WriteFields.content(body, "content"), successor))
                .map(correction -> AgentReply.ok(new Successor(
                        saved(correction.successor(), successor), 2, correction.oldId(), correction.oldId())));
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
                .map(removal -> AgentReply.ok(new Forgotten(removal.id(), true)));
    }

    Mono<AgentReply> forgetMatching(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        boolean dryRun = body.flag("dryRun", false);
        int limit = body.integer("maxForget", 1, MAX_IDS, DEFAULT_MAX_FORGET);
        List<String> ids = body.texts("ids", MAX_IDS, TagKind.MAX_TAG_LENGTH);
        String key = dryRun ? "candidates" : "forgotten";
        String summary = dryRun ? "Memories that would be forgotten: " : "Memories forgotten: ";
        return (ids.isEmpty()
                        ? forgetting.matching(request.call(), tag, WriteFields.content(body, "query"), limit, dryRun)
                        : forgetting.byId(request.call(), tag, ids, dryRun))
                .flatMapIterable(removals -> removals)
                .filter(RemovalOutcome::isDone)
                .map(removal -> new Match(removal.id(), removal.text(), 1))
                .collectList()
                .map(done -> AgentReply.ok(
                        new Matches(dryRun, done.size(), null, summary + done.size(), Map.of(key, done))));
    }

    Mono<AgentReply> list(AgentRequest request) {
        JsonFields body = request.json();
        List<String> tags = ContainerTags.forReading(body);
        ListRequest listing =
                ReadFields.listing(body, LegacyFilterParser.of(body), LegacyDocumentReads.MAX_PAGE_SIZE, false);
        UUID team = request.call().caller().teamId();
        return passages.list(request.call(), tags, Passage.Kind.MEMORY, listing)
                .map(page -> AgentReply.ok(new Entries(
                        each(page.items(), memory -> entry(memory, tags.get(0), team)),
                        SharedReplyShapes.pagination(listing, page.total()))));
    }

    private static WriteDraft note(String tag, JsonFields memory, String contentKey) {
        if (memory.has("forgetAfter")) {
            // Taking it would keep for ever what the client wants gone.
            throw Problem.inField(
                    CallError.UNSUPPORTED, memory.path("forgetAfter"), "cannot be honoured by the upstream");
        }
        String date = WriteFields.date(memory.object("temporalContext"), "documentDate");
        var instantly = new IngestOptions(null, Metadata.EMPTY, date, false, true);
        String content = WriteFields.content(memory, contentKey);
        return WriteDraft.text(tag, null, content, WriteFields.metadata(memory, "metadata"), instantly);
    }

    /** Where something was taken out of the draft, the reply does not repeat what was sent. */
    private Note saved(WriteAcknowledgement saved, WriteDraft draft) {
        boolean whole = saved.removals().isEmpty();
        String text = whole ? draft.content() : "";
        Map<String, Object> metadata = whole ? draft.metadata().values() : Map.of();
        return new Note(
                SharedReplyShapes.acknowledgement(saved), text, time(clock.instant()), metadata, UNUSED_IN_A_NOTE);
    }

    private static Entry entry(Passage memory, String tag, UUID team) {
        var times = new Times(memory.createdAt(), memory.updatedAt());
        List<String> sources =
                memory.source() == null ? List.of() : List.of(memory.source().id());
        return new Entry(SharedReplyShapes.memory(memory), times, tag, team, 1, List.of(), sources, UNUSED_IN_AN_ENTRY);
    }
}
