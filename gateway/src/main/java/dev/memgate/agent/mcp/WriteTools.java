package dev.memgate.agent.mcp;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.WriteFields;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.http.RequestBodies;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.SpaceNames;
import dev.memgate.pool.TagKind;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** The tools that save and forget. */
@Component
@RequiredArgsConstructor
class WriteTools {

    private record Saved(
            @JsonUnwrapped SharedReplyShapes.Acknowledgement saved,
            String visibility,
            String team,
            @Nullable String reason) {}

    private final SpaceNames spaceNames;
    private final Captures captures;
    private final MemoryForgetting forgetting;

    Mono<McpToolOutput> add(Call call, McpArguments arguments) {
        return forgets(arguments.fields()) ? forgetContent(call, arguments) : save(call, arguments);
    }

    /** Whether a call of {@code add_memory} is really one to forget. */
    static boolean forgets(JsonFields arguments) {
        JsonNode action = arguments.raw("action");
        return action.isString() && action.asString().strip().equalsIgnoreCase("forget");
    }

    private Mono<McpToolOutput> save(Call call, McpArguments arguments) {
        arguments.fields().choice("action", Map.of("save", true, "forget", false), true);
        String scope =
                arguments.fields().choice("scope", Map.of("personal", "personal", "project", "project"), "project");
        var metadata = new Metadata(Map.of("sm_capture_mode", "tool", "sm_scope", scope));
        boolean toShare = scope.equals("project") && arguments.fields().has("scope");
        String tag = toShare ? arguments.space().tag() : arguments.tag();
        WriteDraft draft = WriteDraft.text(
                tag, null, WriteFields.content(arguments.fields(), "content"), metadata, IngestOptions.NONE);
        return (toShare ? requireSharedSpace(call, tag) : Mono.<Void>empty())
                .then(RequestBodies.parsing(draft.content().length(), () -> captures.add(call, draft)))
                .map(saved -> saved(call, saved));
    }

    /** A path tag is a plugin's, which a model cannot change, so its note is kept and the reply says that it is private. */
    private Mono<Void> requireSharedSpace(Call call, String tag) {
        return captures.outlook(call, tag)
                .filter(outlook -> !outlook.resolution().pool().isShared() && outlook.whyPrivate() == null)
                .filter(outlook -> List.of(TagKind.DEFAULT, TagKind.OTHER).contains(TagKind.of(tag)))
                .flatMap(unshared -> spaceNames.shared(call.caller()))
                .flatMap(spaces -> Mono.error(Problem.invalid(
                        "containerTag",
                        "must name a shared space, so nothing was saved. Give " + SpaceNames.choices(spaces))));
    }

    private static McpToolOutput saved(Call call, WriteAcknowledgement saved) {
        String team = call.caller().teamName();
        String audience = switch (saved.visibility()) {
            case TEAM -> "Everybody in the team " + team + " can read it.";
            case REVIEW -> "It waits for an owner of " + team + " to approve it. Until then the team cannot recall it.";
            case PRIVATE -> "Only the user can read it." + (saved.whyPrivate() == null ? "" : " " + saved.whyPrivate());
        };
        String removed = saved.removals().isEmpty()
                ? ""
                : " Taken out first: " + String.join(", ", saved.removals().keySet()) + ".";
        String outcome = saved.status() == Document.Status.QUEUED
                ? "Saved as " + saved.documentId() + ". " + audience
                : "Nothing was saved.";
        return new McpToolOutput(
                outcome + removed,
                new Saved(
                        SharedReplyShapes.acknowledgement(saved),
                        NameRules.of(saved.visibility()),
                        team,
                        saved.whyPrivate()));
    }

    Mono<McpToolOutput> forget(Call call, McpArguments arguments) {
        if (!arguments.fields().flag("confirm", false)) {
            throw Problem.invalid("confirm", "must be true. Nothing was forgotten: ask the user, then call again");
        }
        String id = arguments.fields().optionalText("id", TagKind.MAX_TAG_LENGTH);
        return id == null
                ? forgetContent(call, arguments)
                : forgetting
                        .byId(call, arguments.tag(), List.of(id), false)
                        .map(removals -> forgotten(removals.get(0).orThrow()));
    }

    private Mono<McpToolOutput> forgetContent(Call call, McpArguments arguments) {
        return forgetting
                .byContent(call, arguments.tag(), WriteFields.content(arguments.fields(), "content"))
                .map(WriteTools::forgotten);
    }

    private static McpToolOutput forgotten(RemovalOutcome removal) {
        return new McpToolOutput("Forgot " + removal.id() + ".", new SharedReplyShapes.Forgotten(removal.id(), true));
    }
}
