package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.FoundDocument;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.TextSpan;
import dev.memgate.call.Call;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Problem;
import dev.memgate.store.StoredPart;
import dev.memgate.team.NameRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Puts documents together as clients see them, from the ledger's entries and what the reader gives of their parts. */
@Component
@RequiredArgsConstructor
class DocumentAssembler {

    /** The most that one reply carries. Fetching more would take too many of the upstream's calls. */
    private static final int MAX_PARTS = 2000;

    private static final int MAX_BYTES = 128 * 1024 * 1024;

    /** How much of a document is wanted. The first part gives a document its title and summary. */
    enum Depth {
        LEDGER,
        SUMMARY,
        TEXT
    }

    /** The parts are those of {@link DocumentParts.Current}. */
    record Assembled(Document document, FoundDocument found, DocumentParts.Current parts) {}

    private final DocumentParts parts;
    private final GuardedReader reader;

    Mono<Assembled> whole(Call call, FoundDocument document) {
        return parts.current(List.of(document.id())).flatMap(current -> {
            List<PartEntry> text = current.getOrDefault(document.id(), DocumentParts.Current.NONE)
                    .text();
            return text.size() > MAX_PARTS || bytes(text) > MAX_BYTES
                    ? Mono.error(Problem.of(
                            CallError.TOO_LARGE, "The document is too long to return whole. Search it instead."))
                    : assemble(call, List.of(document), current, any -> Depth.TEXT)
                            .map(all -> all.get(0));
        });
    }

    Mono<List<Document>> documents(Call call, List<FoundDocument> documents, Depth depth) {
        return listed(call, documents, any -> depth)
                .map(all -> all.stream().map(Assembled::document).toList());
    }

    /** Text stops where the reply would grow too large, which makes it partial. */
    Mono<List<Assembled>> listed(Call call, List<FoundDocument> documents, Function<List<PartEntry>, Depth> depth) {
        return parts.current(documents.stream().map(FoundDocument::id).toList())
                .flatMap(current -> assemble(call, documents, current, depth));
    }

    private Mono<List<Assembled>> assemble(
            Call call,
            List<FoundDocument> documents,
            Map<String, DocumentParts.Current> current,
            Function<List<PartEntry>, Depth> depths) {
        return reader.superseded(documents).flatMap(superseded -> {
            List<FoundDocument> live = documents.stream()
                    .filter(found -> !superseded.containsKey(found.id()))
                    .toList();
            return fromStores(call, live, current, depths).map(assembled -> {
                Iterator<Assembled> next = assembled.iterator();
                return documents.stream()
                        .map(found -> superseded.containsKey(found.id())
                                ? fromLedger(call, found, requireNonNull(superseded.get(found.id())))
                                : next.next())
                        .toList();
            });
        });
    }

    private Assembled fromLedger(Call call, FoundDocument found, KeptText kept) {
        return assemble(
                call,
                found,
                new DocumentParts.Current(List.of(kept.write().part()), List.of()),
                new TextSpan.Shown(null, "text", null, kept.text(), Map.of()));
    }

    private Mono<List<Assembled>> fromStores(
            Call call,
            List<FoundDocument> documents,
            Map<String, DocumentParts.Current> current,
            Function<List<PartEntry>, Depth> depths) {
        List<TextSpan> spans = new ArrayList<>();
        long bytes = 0;
        int count = 0;
        for (FoundDocument document : documents) {
            call.gathered(document.entry().metadata().length());
            List<PartEntry> text = current.getOrDefault(document.id(), DocumentParts.Current.NONE)
                    .text();
            Depth depth = depths.apply(text);
            List<PartEntry> wanted = depth == Depth.TEXT
                    ? text
                    : text.stream().limit(depth == Depth.SUMMARY ? 1 : 0).toList();
            if (count + wanted.size() > MAX_PARTS || (depth == Depth.TEXT && bytes + bytes(wanted) > MAX_BYTES)) {
                call.audit().markPartial();
                wanted = List.of();
            }
            count += wanted.size();
            bytes += bytes(wanted);
            spans.add(new TextSpan(document.grant(), wanted, depth == Depth.TEXT));
        }
        return reader.spans(call, spans)
                .map(shown -> IntStream.range(0, spans.size())
                        .mapToObj(i -> assemble(
                                call,
                                documents.get(i),
                                current.getOrDefault(documents.get(i).id(), DocumentParts.Current.NONE),
                                shown.get(i)))
                        .toList());
    }

    private Assembled assemble(Call call, FoundDocument found, DocumentParts.Current parts, TextSpan.Shown shown) {
        DocumentEntry entry = found.entry();
        // A custom id is often a session's id. That, and what was kept out of a text, is the author's own business.
        boolean own = entry.memberId().equals(call.caller().memberId());
        var document = new Document(
                entry.id(),
                own ? entry.customId() : null,
                found.tag(),
                shown.title(),
                shown.type(),
                shown.summary(),
                shown.text(),
                reader.metadata(found),
                parts.receipts().stream()
                        .map(part -> status(part, shown.progress().getOrDefault(part.id(), StoredPart.Progress.QUEUED)))
                        .max(Comparator.naturalOrder())
                        .orElse(Document.Status.DONE),
                parts.receipts().stream()
                        .map(part -> new Document.Receipt(NameRules.of(part.state()), part.reason(), part.createdAt()))
                        .toList(),
                own ? entry.removals() : Map.of(),
                entry.createdAt(),
                entry.updatedAt());
        return new Assembled(document, found, parts);
    }

    private static Document.Status status(PartEntry part, StoredPart.Progress progress) {
        return switch (part.state()) {
            case FAILED -> Document.Status.FAILED;
            case PROCESSED, EMPTY -> Document.Status.DONE;
            default ->
                switch (progress) {
                    case QUEUED -> Document.Status.QUEUED;
                    case PROCESSING -> Document.Status.INDEXING;
                    case INDEXED -> Document.Status.DREAMING;
                    case DONE -> Document.Status.DONE;
                    case FAILED -> Document.Status.FAILED;
                };
        };
    }

    static long bytes(List<PartEntry> parts) {
        return parts.stream().mapToLong(PartEntry::bytes).sum();
    }
}
