package dev.memgate.agent.v5;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.each;

import com.fasterxml.jackson.annotation.JsonInclude;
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
import dev.memgate.input.JsonFields;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.TagKind;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The v5 routes that change something. Like the upstream, they refuse fields that they do not know. */
@Component
@RequiredArgsConstructor
class V5Writes {

    private static final WriteFields FIELDS = new WriteFields("id", "supportingContext", "group", "date");
    private static final String[] FILE_FIELDS = {
        "supportingContext", "metadata", "group", "date", "taskType", "dreaming", "fileType", "mimeType"
    };
    private static final int MAX_DOCUMENT_IDS = 100;
    private static final int MAX_MEMORY_IDS = 500;
    private static final int MAX_MATCHES = 100;

    private record Batch(int count, int failed, List<Acknowledgement> results) {}

    @JsonInclude(NON_NULL)
    private record Removed(
            long count, List<RemovalError> errors, @Nullable List<V5ReplyShapes.MemoryText> matches) {}

    private final Captures captures;
    private final DocumentPatches patches;
    private final DocumentDeletions deletions;
    private final MemoryForgetting forgetting;

    Mono<AgentReply> add(AgentRequest request) {
        JsonFields body = request.json()
                .only("content", "id", "supportingContext", "metadata", "group", "date", "taskType", "dreaming");
        WriteDraft draft = FIELDS.draft(request.path("namespace"), body, Metadata.EMPTY, IngestOptions.NONE);
        return captures.add(request.call(), draft).map(V5Writes::acknowledge);
    }

    Mono<AgentReply> batch(AgentRequest request) {
        JsonFields body = request.json().only("documents", "taskType", "dreaming");
        String tag = request.path("namespace");
        IngestOptions options = FIELDS.options(body, IngestOptions.NONE);
        List<WriteDraft> drafts = body.objects("documents", WriteFields.MAX_BATCH).stream()
                .map(item -> item.only("content", "id", "supportingContext", "metadata", "group", "date"))
                .map(item -> FIELDS.draft(tag, item, Metadata.EMPTY, options))
                .toList();
        return captures.add(request.call(), body.atLeastOne("documents", drafts))
                .map(saved ->
                        AgentReply.ok(new Batch(saved.size(), 0, each(saved, SharedReplyShapes::acknowledgement))));
    }

    Mono<AgentReply> file(AgentRequest request) {
        Captures.requireUploads(request.call());
        return request.form()
                .doOnNext(form -> form.fields().only(FILE_FIELDS))
                .flatMap(form -> captures.add(request.call(), FIELDS.file(request.path("namespace"), form)))
                .map(V5Writes::acknowledge);
    }

    Mono<AgentReply> patch(AgentRequest request) {
        JsonFields body = request.json()
                .only("content", "supportingContext", "metadata", "group", "date", "taskType", "dreaming");
        String tag = request.path("namespace");
        return patches.patch(request.call(), tag, request.path("id"), FIELDS.patch(tag, body))
                .map(V5Writes::acknowledge);
    }

    Mono<AgentReply> delete(AgentRequest request) {
        return deletions
                .byId(request.call(), request.path("namespace"), ids(request, MAX_DOCUMENT_IDS))
                .map(removals ->
                        AgentReply.ok(new Removed(done(removals).size(), SharedReplyShapes.errors(removals), null)));
    }

    Mono<AgentReply> forget(AgentRequest request) {
        return forgetting
                .byId(request.call(), request.path("namespace"), ids(request, MAX_MEMORY_IDS), false)
                .map(V5Writes::forgotten);
    }

    Mono<AgentReply> forgetMatching(AgentRequest request) {
        JsonFields body = request.json().only("query", "dryRun");
        if (!body.has("dryRun")) {
            throw Problem.invalid("dryRun", "is required");
        }
        String query = WriteFields.content(body, "query");
        return forgetting
                .matching(request.call(), request.path("namespace"), query, MAX_MATCHES, body.flag("dryRun", true))
                .map(V5Writes::forgotten);
    }

    private static List<String> ids(AgentRequest request, int max) {
        JsonFields body = request.json().only("ids");
        return body.atLeastOne("ids", body.texts("ids", max, TagKind.MAX_TAG_LENGTH));
    }

    private static List<RemovalOutcome> done(List<RemovalOutcome> removals) {
        return removals.stream().filter(RemovalOutcome::isDone).toList();
    }

    private static AgentReply forgotten(List<RemovalOutcome> removals) {
        var matches = each(done(removals), removal -> new V5ReplyShapes.MemoryText(removal.id(), removal.text()));
        return AgentReply.ok(new Removed(matches.size(), SharedReplyShapes.errors(removals), matches));
    }

    private static AgentReply acknowledge(WriteAcknowledgement saved) {
        return AgentReply.ok(SharedReplyShapes.acknowledgement(saved));
    }
}
