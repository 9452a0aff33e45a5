package dev.memgate.access;

import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.store.StoredPart;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Copies a note's text from its store into the ledger before the note changes. None of it goes to the caller. */
@Component
@RequiredArgsConstructor
public class VersionKeeper {

    private final DocumentParts parts;
    private final GuardedReader reader;
    private final NoteVersions versions;

    /** Fails if the text is too long to keep, or cannot be had whole. */
    public Mono<Void> keep(FoundDocument note) {
        return versions.hasCurrent(note.id())
                .filter(kept -> !kept)
                .flatMap(none -> parts.current(List.of(note.id())))
                .map(current -> current.getOrDefault(note.id(), DocumentParts.Current.NONE)
                        .text())
                .flatMap(text -> {
                    if (text.isEmpty()
                            || text.stream().mapToLong(PartEntry::bytes).sum() > KeptText.MAX_BYTES
                            || text.stream().anyMatch(PartEntry::isFile)) {
                        throw Problem.of(
                                CallError.CONFLICT,
                                "That is a file, or is empty or too long, so its text cannot be kept. Save a new note, and have this one deleted.");
                    }
                    return reader.streamedParts(note.grant(), text)
                            .flatMap(held -> versions.keep(
                                    note.id(), text.get(text.size() - 1).number(), joined(text, held)));
                });
    }

    private static String joined(List<PartEntry> parts, Map<String, StoredPart> held) {
        var text = new StringBuilder();
        for (PartEntry part : parts) {
            StoredPart stored = held.get(part.id());
            if (stored == null || stored.content() == null) {
                throw Problem.of(
                        CallError.UPSTREAM_UNAVAILABLE,
                        "The store did not give the note's present text, so nothing was changed.");
            }
            text.append(text.isEmpty() || part.continues() ? "" : SpanReading.BETWEEN_WRITES)
                    .append(stored.content());
        }
        return text.toString();
    }
}
