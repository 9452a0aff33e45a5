package dev.memgate.agent.legacy;

import static dev.memgate.agent.SharedReplyShapes.each;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Acknowledgement;
import dev.memgate.agent.SharedReplyShapes.RemovalError;
import dev.memgate.agent.WriteFields;
import dev.memgate.capture.Captures;
import dev.memgate.edit.DocumentDeletions;
import dev.memgate.edit.DocumentPatches;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.TagKind;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The legacy routes that add, change and delete documents. */
@Component
@RequiredArgsConstructor
class LegacyDocumentWrites {

    private static final WriteFields FIELDS =
            new WriteFields("customId", "entityContext", "filterByMetadata", "documentDate");
    private static final int MAX_IDS = 100;

    private record Batch(int success, int failed, List<Acknowledgement> results) {}

    private record SavedConversation(@JsonUnwrapped Acknowledgement saved, String conversationId) {}

    private record DeletedByTag(boolean success, long deletedCount, List<String> containerTags) {}

    private record DeletedById(boolean success, long deletedCount, List<RemovalError> errors) {}

    private final Captures captures;
    private final DocumentPatches patches;
    private final DocumentDeletions deletions;
    private final MemoryForgetting forgetting;

    Mono<AgentReply> add(AgentRequest request) {
        JsonFields body = request.json();
        WriteDraft draft = FIELDS.draft(ContainerTags.one(body), body, Metadata.EMPTY, IngestOptions.NONE);
        return captures.add(request.call(), draft).map(LegacyDocumentWrites::acknowledge);
    }

    Mono<AgentReply> batch(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        Metadata metadata = WriteFields.metadata(body, "metadata");
        IngestOptions options = FIELDS.options(body, IngestOptions.NONE);
        List<WriteDraft> drafts = body.list("documents", WriteFields.MAX_BATCH, (node, path) -> {
            JsonFields item = JsonFields.of(node.isString() ? Json.object().set("content", node) : node, path);
            return FIELDS.draft(ContainerTags.one(item, tag), item, metadata, options);
        });
        return captures.add(request.call(), body.atLeastOne("documents", drafts))
                .map(saved ->
                        AgentReply.ok(new Batch(saved.size(), 0, each(saved, SharedReplyShapes::acknowledgement))));
    }

    Mono<AgentReply> file(AgentRequest request) {
        Captures.requireUploads(request.call());
        return request.form()
                .flatMap(form -> captures.add(request.call(), FIELDS.file(ContainerTags.one(form.fields()), form)))
                .map(LegacyDocumentWrites::acknowledge);
    }

    Mono<AgentReply> conversation(AgentRequest request) {
        JsonFields body = request.json();
        String id = body.text("conversationId", WriteFields.MAX_ID_LENGTH);
        WriteDraft draft = WriteDraft.conversation(
                ContainerTags.one(body), id, ConversationText.text(body), WriteFields.metadata(body, "metadata"));
        return captures.add(request.call(), draft)
                .map(saved -> AgentReply.ok(new SavedConversation(SharedReplyShapes.acknowledgement(saved), id)));
    }

    Mono<AgentReply> patch(AgentRequest request) {
        JsonFields body = request.json();
        WriteDraft change = FIELDS.patch(ContainerTags.one(body), body);
        String tag = ContainerTags.named(body).isEmpty() ? null : change.tag();
        return patches.patch(request.call(), tag, request.path("id"), change).map(LegacyDocumentWrites::acknowledge);
    }

    Mono<AgentReply> delete(AgentRequest request) {
        return forgetting
                .documentOrMemory(request.call(), request.path("id"))
                .map(RemovalOutcome::orThrow)
                .thenReturn(AgentReply.noContent());
    }

    Mono<AgentReply> deleteMany(AgentRequest request) {
        JsonFields body = request.json();
        List<String> ids = body.texts("ids", MAX_IDS, TagKind.MAX_TAG_LENGTH);
        List<String> tags = ContainerTags.named(body);
        if (body.has("filepath")) {
            throw Problem.inField(CallError.UNSUPPORTED, "filepath", "cannot be used to choose documents");
        }
        if (ids.isEmpty() == tags.isEmpty()) {
            throw Problem.invalid("ids", "or containerTags is required, and not both");
        }
        if (ids.isEmpty()) {
            return deletions
                    .byTag(request.call(), tags)
                    .map(count -> AgentReply.ok(new DeletedByTag(true, count, tags)));
        }
        return deletions.byId(request.call(), null, ids).map(removals -> {
            List<RemovalError> errors = SharedReplyShapes.errors(removals);
            return AgentReply.ok(new DeletedById(errors.isEmpty(), removals.size() - errors.size(), errors));
        });
    }

    private static AgentReply acknowledge(WriteAcknowledgement saved) {
        return AgentReply.ok(SharedReplyShapes.acknowledgement(saved));
    }
}
