package dev.memgate.agent.mcp;

import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.curation.NoteEdits;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.curation.NoteSaving;
import dev.memgate.input.JsonFields;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.pool.TagKind;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The tools that correct a note, or ask an owner to. */
@Component
@RequiredArgsConstructor
class CurationTools {

    private record Version(
            int version,
            String text,
            String author,
            String cli,
            String machine,
            String writtenAt,
            @Nullable ImportedOrigin importedFrom) {}

    private record History(String id, int version, List<Version> earlier) {}

    private final NoteEdits edits;
    private final NoteSaving saving;
    private final NoteFlagging flagging;

    Mono<McpToolOutput> edit(Call call, McpArguments arguments) {
        JsonFields fields = arguments.fields();
        if (fields.has("content") == fields.has("restore")) {
            throw Problem.invalid("content", "or restore must be given, and not both");
        }
        Integer version = fields.has("version") ? fields.integer("version", 0, Integer.MAX_VALUE, 0) : null;
        return (fields.has("content")
                        ? edits.edit(call, id(fields, "id"), fields.text("content", NoteEdits.MAX_LENGTH), version)
                        : edits.restore(
                                call,
                                id(fields, "id"),
                                fields.integer("restore", Integer.MIN_VALUE, Integer.MAX_VALUE, 1),
                                version))
                .map(saved -> WriteTools.saved(call, saved, List.of()));
    }

    Mono<McpToolOutput> history(Call call, McpArguments arguments) {
        return edits.history(call, id(arguments.fields(), "id"))
                .map(history -> BrowseTools.markedOutput(new History(
                        history.documentId(),
                        history.version(),
                        history.earlier().stream()
                                .map(kept -> version(call, kept))
                                .toList())));
    }

    Mono<McpToolOutput> supersede(Call call, McpArguments arguments) {
        String old = id(arguments.fields(), "id");
        return saving.supersede(call, old, id(arguments.fields(), "by"))
                .map(visibility -> new McpToolOutput(
                        visibility == Visibility.REVIEW
                                ? "The old note will be superseded if an owner approves the new one."
                                : "The old note is kept, and no longer recalled.",
                        Map.of("superseded", visibility != Visibility.REVIEW, "visibility", NameRules.of(visibility))));
    }

    Mono<McpToolOutput> flag(Call call, McpArguments arguments) {
        JsonFields fields = arguments.fields();
        return flagging.flag(
                        call,
                        id(fields, "id"),
                        fields.choice("kind", NoteFlags.Kind.WRONG),
                        fields.text("reason", NoteFlagging.MAX_REASON_LENGTH))
                .map(raised -> new McpToolOutput(
                        "The note's owners will see the flag. It is still recalled until they act.", raised));
    }

    /** Names are their owners' text too. */
    private static Version version(Call call, KeptText kept) {
        PartEntry part = kept.write().part();
        return new Version(
                kept.version(),
                kept.text(),
                TextGuard.recalled(call, kept.write().member()),
                TextGuard.recalled(call, part.author().cli()),
                TextGuard.recalled(call, part.author().machine()),
                SharedReplyShapes.time(part.createdAt()),
                kept.write().origin());
    }

    private static String id(JsonFields fields, String key) {
        return fields.text(key, TagKind.MAX_TAG_LENGTH).strip();
    }
}
