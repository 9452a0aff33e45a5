package dev.memgate.agent.mcp;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.ContextBlock;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.WriteFields;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.curation.NoteEdits;
import dev.memgate.curation.NoteSaving;
import dev.memgate.curation.SimilarNotes;
import dev.memgate.edit.MemoryForgetting;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.http.RequestBodies;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.pool.SpaceNames;
import dev.memgate.pool.TagKind;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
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
            @Nullable String reason,
            List<SimilarNotes.Similar> similar) {}

    private record Unsaved(boolean saved, String text, String visibility, String team, Map<String, Integer> removed) {}

    private final SpaceNames spaceNames;
    private final Captures captures;
    private final NoteSaving saving;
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
        String supersedes = arguments.fields().optionalText("supersedes", TagKind.MAX_TAG_LENGTH);
        var note = new NoteSaving.Note(
                new NoteSaving.Target(tag, null),
                WriteFields.content(arguments.fields(), "content"),
                metadata,
                supersedes,
                arguments.fields().flag("standing", false));
        return (toShare && supersedes == null ? requireSharedSpace(call, tag) : Mono.<Void>empty())
                .then(RequestBodies.parsing(note.text().length(), () -> saving.save(call, note)))
                .map(saved -> saved(call, saved.acknowledgement(), saved.similar()));
    }

    /** It takes the passage itself and no id, so nothing in the note or the audit log leads back to a transcript. */
    Mono<McpToolOutput> share(Call call, McpArguments arguments) {
        var target = new NoteSaving.Target(arguments.space().tag(), null);
        String text = arguments.fields().text("content", NoteEdits.MAX_LENGTH);
        var metadata = new Metadata(Map.of("sm_capture_mode", "tool", "sm_scope", "project"));
        Mono<McpToolOutput> sharing = Mono.defer(
                        () -> saving.save(call, new NoteSaving.Note(target, text, metadata, null, false)))
                .map(saved -> saved(call, saved.acknowledgement(), saved.similar()));
        Mono<McpToolOutput> preview = Mono.defer(() -> saving.preview(call, target, text))
                .map(seen -> new McpToolOutput(
                        "Nothing is saved yet. Show the user exactly this text, and call again with confirm if they agree. Then: %s\n\n%s"
                                .formatted(audience(call, seen.visibility()), seen.text()),
                        new Unsaved(
                                false,
                                seen.text(),
                                NameRules.of(seen.visibility()),
                                call.caller().teamName(),
                                seen.removals())));
        return requireSharedSpace(call, arguments.space().tag())
                .then(arguments.fields().flag("confirm", false) ? sharing : preview);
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

    static McpToolOutput saved(Call call, WriteAcknowledgement saved, List<SimilarNotes.Similar> similar) {
        var words = new StringJoiner(" ");
        words.add(
                saved.status() == Document.Status.QUEUED
                        ? "Saved as " + saved.documentId() + ". " + audience(call, saved.visibility())
                        : "Nothing was saved.");
        Stream.ofNullable(saved.whyPrivate()).forEach(words::add);
        if (!saved.removals().isEmpty()) {
            words.add("Taken out first: " + String.join(", ", saved.removals().keySet()) + ".");
        }
        var data = new Saved(
                SharedReplyShapes.acknowledgement(saved),
                NameRules.of(saved.visibility()),
                call.caller().teamName(),
                saved.whyPrivate(),
                similar);
        if (similar.isEmpty()) {
            return new McpToolOutput(words.toString(), data);
        }
        String offer =
                "The pool already has a note like it. If the new one should take its place, call supersede_memory.";
        List<String> lines = similar.stream()
                .map(note -> "[id %s%s] %s".formatted(note.id(), note.exact() ? ", the same text" : "", note.text()))
                .toList();
        return new McpToolOutput(
                words.add(offer) + "\n" + ContextBlock.ofLines(lines, ContextBlock.DEFAULT_LENGTH),
                McpToolOutput.marked(data).put("advice", offer));
    }

    static String audience(Call call, Visibility visibility) {
        String team = call.caller().teamName();
        return switch (visibility) {
            case TEAM -> "Everybody in the team " + team + " can read it.";
            case REVIEW -> "It waits for an owner of " + team + " to approve it. Until then the team cannot recall it.";
            case PRIVATE -> "Only the user can read it.";
        };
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
