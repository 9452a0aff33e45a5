package dev.memgate.admin.pool;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.GuardedPassage;
import dev.memgate.input.InputText;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteState;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.SignedPart;
import dev.memgate.memory.Document;
import dev.memgate.memory.MatchGrounds;
import dev.memgate.memory.SearchHit;
import dev.memgate.recall.PoolBrowser;
import dev.memgate.report.NoteUses;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import lombok.With;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** How memories and their provenance look in replies. */
@Component
@RequiredArgsConstructor
class MemoryReplies {

    private static final int LISTED_LENGTH = 500;
    private static final int MAX_WRITES = 100;

    /**
     * A document. A teammate's metadata and removals tell of their sessions and secrets, so only the author sees them.
     *
     * @param firstWrite the write with which the text starts, and so the writer of the text in a list
     * @param writes the latest first
     */
    record Memory(
            String id,
            String pool,
            boolean shared,
            String kind,
            @Nullable String title,
            @Nullable String text,
            @Nullable String customId,
            String status,
            boolean canDelete,
            boolean canEdit,
            @JsonUnwrapped NoteState state,
            @JsonUnwrapped NoteUses.Use use,
            Instant createdAt,
            Instant updatedAt,
            int writeCount,
            @With @Nullable Map<String, Object> metadata,
            Map<String, Integer> removals,
            @Nullable Write firstWrite,
            List<Write> writes) {}

    record Write(
            @JsonUnwrapped PartAuthor author,
            @Nullable String member,
            int bytes,
            Instant writtenAt,
            String state,
            @Nullable String reason) {

        static Write of(PartEntry part, @Nullable String member) {
            return new Write(
                    part.author(), member, part.bytes(), part.createdAt(), NameRules.of(part.state()), part.reason());
        }
    }

    /** The origin is set for a text that was imported. */
    record Version(
            int version,
            String text,
            boolean superseded,
            Write write,
            @Nullable ImportedOrigin origin) {

        static Version of(KeptText kept) {
            return new Version(
                    kept.version(),
                    kept.text(),
                    kept.superseded(),
                    Write.of(kept.write().part(), kept.write().member()),
                    kept.write().origin());
        }
    }

    record Hit(
            String text,
            double score,
            String pool,
            @Nullable String documentId,
            boolean canDelete,
            @Nullable Write write,
            boolean certain,
            boolean worthShowing,
            int timesSaved,
            @Nullable MatchGrounds grounds) {

        static Hit of(PoolBrowser.Match match) {
            GuardedPassage hit = match.found().passage();
            SignedPart by = match.found().write();
            return new Hit(
                    match.text(),
                    hit.score(),
                    hit.side().pool(),
                    by == null ? null : by.part().documentId(),
                    match.deletable(),
                    by == null ? null : Write.of(by.part(), by.member()),
                    match.found().certain(),
                    hit.score() >= SearchHit.WORTH_SHOWING,
                    hit.timesSaved(),
                    hit.grounds());
        }
    }

    private final Members members;
    private final NoteUses uses;

    /** Each with the start of its text, and its latest write. */
    Mono<List<Memory>> listed(List<PoolBrowser.Entry> entries) {
        return memories(entries, LISTED_LENGTH, 1);
    }

    Mono<List<Memory>> whole(List<PoolBrowser.Entry> entries) {
        return memories(entries, Integer.MAX_VALUE, MAX_WRITES);
    }

    /** With teammates' metadata too, which their agents can read anyway, and which filtered searches need after an import. */
    Mono<List<Memory>> exported(List<PoolBrowser.Entry> entries) {
        return whole(entries)
                .map(memories -> IntStream.range(0, entries.size())
                        .mapToObj(i -> memories.get(i)
                                .withMetadata(
                                        entries.get(i).document().metadata().values()))
                        .toList());
    }

    private Mono<List<Memory>> memories(List<PoolBrowser.Entry> entries, int length, int writes) {
        return members.names(entries.stream()
                        .flatMap(entry ->
                                Stream.concat(entry.parts().receipts().stream(), entry.parts().text().stream()))
                        .map(part -> part.author().memberId())
                        .collect(Collectors.toSet()))
                .zipWhen(
                        names -> uses.of(entries.stream()
                                .map(entry -> entry.document().id())
                                .toList()),
                        (names, used) -> entries.stream()
                                .map(entry -> memory(
                                        entry,
                                        used.getOrDefault(entry.document().id(), NoteUses.Use.NONE),
                                        length,
                                        writes,
                                        part -> Write.of(
                                                part, names.get(part.author().memberId()))))
                                .toList());
    }

    private static Memory memory(
            PoolBrowser.Entry entry, NoteUses.Use use, int length, int writes, Function<PartEntry, Write> write) {
        Document document = entry.document();
        String text = document.content() != null ? document.content() : document.summary();
        List<PartEntry> parts = entry.parts().receipts();
        return new Memory(
                document.id(),
                entry.side().pool(),
                entry.side().isShared(),
                NameRules.of(entry.kind()),
                document.title(),
                text == null ? null : InputText.cut(text, length),
                document.customId(),
                NameRules.of(document.status()),
                entry.deletable(),
                entry.editable(),
                entry.state(),
                use,
                document.createdAt(),
                document.updatedAt(),
                parts.size(),
                entry.own() ? document.metadata().values() : null,
                document.removals(),
                entry.parts().text().stream().findFirst().map(write).orElse(null),
                parts.stream()
                        .sorted(Comparator.comparingInt(PartEntry::number).reversed())
                        .limit(writes)
                        .map(write)
                        .toList());
    }
}
