package dev.memgate.agent.mcp;

import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.WriteFields;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.TagKind;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** The tools that save and forget. */
@Component
@RequiredArgsConstructor
class WriteTools {

    private final Captures captures;
    private final MemoryForgetting forgetting;

    Mono<McpToolOutput> add(Call call, JsonFields arguments) {
        return forgets(arguments) ? forgetContent(call, arguments) : save(call, arguments);
    }

    /** Whether a call of {@code add_memory} is really one to forget. */
    static boolean forgets(JsonFields arguments) {
        JsonNode action = arguments.raw("action");
        return action.isString() && action.asString().strip().equalsIgnoreCase("forget");
    }

    private Mono<McpToolOutput> save(Call call, JsonFields arguments) {
        arguments.choice("action", Map.of("save", true, "forget", false), true);
        String scope = arguments.choice("scope", Map.of("personal", "personal", "project", "project"), "project");
        var metadata = new Metadata(Map.of("sm_capture_mode", "tool", "sm_scope", scope));
        WriteDraft draft = WriteDraft.text(
                McpTool.tag(arguments), null, WriteFields.content(arguments, "content"), metadata, IngestOptions.NONE);
        return captures.add(call, draft).map(saved -> {
            String removed = saved.removals().isEmpty()
                    ? ""
                    : " Taken out first: " + String.join(", ", saved.removals().keySet()) + ".";
            String outcome = saved.status() == Document.Status.QUEUED
                    ? "Saved as " + saved.documentId() + "."
                    : "Nothing was saved.";
            return new McpToolOutput(outcome + removed, SharedReplyShapes.acknowledgement(saved));
        });
    }

    Mono<McpToolOutput> forget(Call call, JsonFields arguments) {
        if (!arguments.flag("confirm", false)) {
            throw Problem.invalid("confirm", "must be true. Nothing was forgotten: ask the user, then call again");
        }
        String id = arguments.optionalText("id", TagKind.MAX_TAG_LENGTH);
        return id == null
                ? forgetContent(call, arguments)
                : forgetting
                        .byId(call, McpTool.tag(arguments), List.of(id), false)
                        .map(removals -> forgotten(removals.get(0).orThrow()));
    }

    private Mono<McpToolOutput> forgetContent(Call call, JsonFields arguments) {
        return forgetting
                .byContent(call, McpTool.tag(arguments), WriteFields.content(arguments, "content"))
                .map(WriteTools::forgotten);
    }

    private static McpToolOutput forgotten(RemovalOutcome removal) {
        return new McpToolOutput("Forgot " + removal.id() + ".", new SharedReplyShapes.Forgotten(removal.id(), true));
    }
}
