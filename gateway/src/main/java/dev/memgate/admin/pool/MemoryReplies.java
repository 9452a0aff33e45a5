package dev.memgate.admin.pool;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Document;
import dev.memgate.recall.PoolBrowser;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Memories and their provenance as JSON. */
@Component
@RequiredArgsConstructor
class MemoryReplies {

    private static final int LISTED_LENGTH = 500;
    private static final int MAX_WRITES = 100;

    private final Members members;

    /** Each with the start of its text, and its latest write. */
    Mono<List<ObjectNode>> listed(List<PoolBrowser.Entry> entries) {
        return views(entries, LISTED_LENGTH, 1);
    }

    Mono<List<ObjectNode>> whole(List<PoolBrowser.Entry> entries) {
        return views(entries, Integer.MAX_VALUE, MAX_WRITES);
    }

    Mono<List<ObjectNode>> hits(List<PoolBrowser.Match> matches) {
        return names(matches.stream().flatMap(match -> Stream.ofNullable(match.part())))
                .map(names -> matches.stream().map(match -> hit(match, names)).toList());
    }

    private Mono<List<ObjectNode>> views(List<PoolBrowser.Entry> entries, int length, int writes) {
        return names(entries.stream().flatMap(entry -> entry.parts().stream()))
                .map(names -> entries.stream()
                        .map(entry -> memory(entry, length, writes, names))
                        .toList());
    }

    private Mono<Map<UUID, String>> names(Stream<PartEntry> parts) {
        return members.names(parts.map(part -> part.author().memberId()).collect(Collectors.toSet()));
    }

    /** A teammate's metadata and removals tell of their sessions and secrets, so only the author sees them. */
    private static ObjectNode memory(PoolBrowser.Entry entry, int length, int writes, Map<UUID, String> names) {
        Document document = entry.document();
        String text = document.content() != null ? document.content() : document.summary();
        ObjectNode view = Json.object()
                .put("id", document.id())
                .put("pool", entry.side().pool())
                .put("shared", entry.side().isShared())
                .put("kind", NameRules.of(entry.kind()))
                .put("title", document.title())
                .put("text", text == null ? null : InputText.cut(text, length))
                .put("customId", document.customId())
                .put("status", NameRules.of(document.status()))
                .put("canDelete", entry.deletable())
                .put("createdAt", document.createdAt().toString())
                .put("updatedAt", document.updatedAt().toString())
                .put("writeCount", entry.parts().size())
                .set("metadata", entry.own() ? Json.tree(document.metadata()) : null)
                .set("removals", Json.MAPPER.valueToTree(entry.own() ? document.removals() : Map.of()));
        ArrayNode latest = view.putArray("writes");
        entry.parts().stream()
                .sorted(Comparator.comparingInt(PartEntry::number).reversed())
                .limit(writes)
                .forEach(part -> latest.add(provenance(part, names)));
        return view;
    }

    private static ObjectNode hit(PoolBrowser.Match match, Map<UUID, String> names) {
        PartEntry part = match.part();
        return Json.object()
                .put("text", match.text())
                .put("score", match.score())
                .put("pool", match.side().pool())
                .put("documentId", part == null ? null : part.documentId())
                .put("canDelete", match.deletable())
                .set("write", part == null ? null : provenance(part, names));
    }

    private static ObjectNode provenance(PartEntry part, Map<UUID, String> names) {
        PartAuthor author = part.author();
        return Json.MAPPER
                .<ObjectNode>valueToTree(author)
                .put("member", names.get(author.memberId()))
                .put("bytes", part.bytes())
                .put("writtenAt", part.createdAt().toString())
                .put("state", NameRules.of(part.state()))
                .put("reason", part.reason());
    }
}
