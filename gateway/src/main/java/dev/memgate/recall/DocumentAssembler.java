package dev.memgate.recall;

import dev.memgate.access.Disclosure;
import dev.memgate.access.DocumentFinder.Target;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.access.RecallCache;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoredPart;
import dev.memgate.store.Stores;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Puts documents together from their parts, whose text is in the outbox until delivery and in the store after. */
@Component
@RequiredArgsConstructor
class DocumentAssembler {

    private static final int PARTS_PER_CALL = 100;
    private static final int BYTES_PER_CALL = 4 * 1024 * 1024;
    private static final int MAX_PARTS = 2000;
    private static final int MAX_BYTES = 32 * 1024 * 1024;
    private static final int SUMMARY_LENGTH = 200;

    private static final String BETWEEN_WRITES = "\n\n";

    private record PartsRequest(List<String> ids, boolean includeContent) {}

    /** A part as the outbox or the store has it. */
    private record Found(StoredPart part, boolean queued) {}

    private final VisibleDocuments documents;
    private final Outbox outbox;
    private final Stores stores;
    private final RecallCache cache;
    private final TextGuard guard;
    private final Disclosure disclosure;

    Mono<Document> whole(Call call, Target target) {
        return parts(call, List.of(target)).flatMap(parts -> {
            List<PartEntry> own = of(parts, target);
            if (own.size() > MAX_PARTS || bytes(own) > MAX_BYTES) {
                return Mono.error(Problem.of(
                        CallError.TOO_LARGE, "The document is too long to return whole. Search it instead."));
            }
            return fetch(call, Map.of(target.view(), own), true).map(found -> assemble(call, target, own, found, true));
        });
    }

    /** The first part gives a document its title and summary. Content stops where the reply would grow too large. */
    Mono<List<Document>> listed(Call call, List<Target> targets, boolean includeContent) {
        return parts(call, targets).flatMap(parts -> {
            Map<ReadGrant, List<PartEntry>> wanted = new LinkedHashMap<>();
            Set<Target> withContent = new HashSet<>();
            long bytes = 0;
            int count = 0;
            for (Target target : targets) {
                List<PartEntry> own = of(parts, target);
                List<PartEntry> needed = includeContent || own.isEmpty() ? own : own.subList(0, 1);
                long cost = includeContent
                        ? bytes(needed)
                        : bytes(needed.stream()
                                .filter(DocumentAssembler::mayBeQueued)
                                .toList());
                if (count + needed.size() > MAX_PARTS || bytes + cost > MAX_BYTES) {
                    call.audit().markPartial();
                    continue;
                }
                count += needed.size();
                bytes += cost;
                wanted.computeIfAbsent(target.view(), view -> new ArrayList<>()).addAll(needed);
                if (includeContent) {
                    withContent.add(target);
                }
            }
            return fetch(call, wanted, includeContent)
                    .map(found -> targets.stream()
                            .map(target ->
                                    assemble(call, target, of(parts, target), found, withContent.contains(target)))
                            .toList());
        });
    }

    /** Without asking any store. */
    Mono<List<Document>> bare(Call call, List<Target> targets) {
        return parts(call, targets)
                .flatMap(call::toShow)
                .map(parts -> targets.stream()
                        .map(target -> assemble(call, target, of(parts, target), Map.of(), false))
                        .toList());
    }

    private Mono<Map<String, List<PartEntry>>> parts(Call call, List<Target> targets) {
        targets.forEach(target -> call.gathered(target.document().metadata().length()));
        if (targets.isEmpty()) {
            return Mono.just(Map.of());
        }
        return documents
                .parts(targets.stream().map(target -> target.document().id()).toList())
                .collect(Collectors.groupingBy(PartEntry::documentId));
    }

    private static List<PartEntry> of(Map<String, List<PartEntry>> parts, Target target) {
        return parts.getOrDefault(target.document().id(), List.of());
    }

    /** The outbox is asked first, so that a part delivered in between is found in the store. */
    private Mono<Map<String, Found>> fetch(Call call, Map<ReadGrant, List<PartEntry>> wanted, boolean includeContent) {
        call.gathered(
                wanted.values().stream().mapToLong(DocumentAssembler::bytes).sum());
        return Flux.fromIterable(wanted.entrySet())
                .concatMap(side -> outbox.waiting(
                                side.getKey().side(),
                                side.getValue().stream()
                                        .filter(DocumentAssembler::mayBeQueued)
                                        .toList())
                        .flatMapIterable(
                                waiting -> reads(call, side.getKey(), side.getValue(), waiting, includeContent)))
                .collectList()
                .flatMap(reads -> ReadableSides.<Mono<List<Found>>, List<Found>>gather(call, reads, read -> read))
                .map(groups -> {
                    Map<String, Found> byId = new HashMap<>();
                    groups.forEach(group ->
                            group.forEach(found -> byId.put(found.part().id(), found)));
                    return byId;
                });
    }

    private List<Mono<List<Found>>> reads(
            Call call,
            ReadGrant view,
            List<PartEntry> parts,
            Map<String, OutgoingPart> waiting,
            boolean includeContent) {
        List<Mono<List<Found>>> reads = new ArrayList<>();
        if (!waiting.isEmpty()) {
            reads.add(Mono.just(
                    waiting.values().stream().map(DocumentAssembler::queued).toList()));
        }
        List<String> ids = new ArrayList<>();
        long bytes = 0;
        for (PartEntry part : parts) {
            if (waiting.containsKey(part.id()) || (part.isFile() && mayBeQueued(part))) {
                continue;
            }
            if (ids.size() == PARTS_PER_CALL
                    || (includeContent && !ids.isEmpty() && bytes + part.bytes() > BYTES_PER_CALL)) {
                reads.add(stored(call, view, new PartsRequest(List.copyOf(ids), includeContent)));
                ids.clear();
                bytes = 0;
            }
            ids.add(part.id());
            bytes += part.bytes();
        }
        if (!ids.isEmpty()) {
            reads.add(stored(call, view, new PartsRequest(List.copyOf(ids), includeContent)));
        }
        return reads;
    }

    private Mono<List<Found>> stored(Call call, ReadGrant view, PartsRequest request) {
        return Mono.defer(() -> cache.get(
                        call,
                        view,
                        request,
                        () -> stores.reader(view.side()).parts(view.side(), request.ids(), request.includeContent())))
                .map(parts -> parts.stream().map(part -> new Found(part, false)).toList());
    }

    private static Found queued(OutgoingPart part) {
        return new Found(
                new StoredPart(part.id(), StoredPart.Progress.PROCESSING, null, "text", null, part.content(), -1),
                true);
    }

    private Document assemble(
            Call call, Target target, List<PartEntry> parts, Map<String, Found> found, boolean withContent) {
        DocumentEntry document = target.document();
        call.audit().returned(target.view().side(), document.id());
        Found first = parts.isEmpty() ? null : found.get(parts.get(0).id());
        StoredPart head = first == null ? null : first.part();
        // A custom id is often a session's id. That, and what was kept out of a text, is the author's own business.
        boolean own = document.memberId().equals(call.caller().memberId());
        return new Document(
                document.id(),
                own ? document.customId() : null,
                target.view().tag(),
                head == null ? null : disclosure.text(call, head.title()),
                head == null ? "text" : head.type(),
                head == null ? null : disclosure.text(call, summary(head)),
                withContent ? disclosure.text(call, join(call, parts, found)) : null,
                guard.recalled(call, document.metadata()),
                parts.stream()
                        .map(part -> status(part, found.get(part.id())))
                        .max(Comparator.naturalOrder())
                        .orElse(Document.Status.DONE),
                parts.stream()
                        .map(part -> new Document.Receipt(
                                part.state().name().toLowerCase(Locale.ROOT), part.reason(), part.createdAt()))
                        .toList(),
                own ? document.removals() : Map.of(),
                document.createdAt(),
                document.updatedAt());
    }

    /** Some plugins list nothing but summaries, so a part that has none yet lends its first words. */
    private static @Nullable String summary(StoredPart part) {
        String content = part.content();
        return part.summary() != null || content == null ? part.summary() : InputText.cut(content, SUMMARY_LENGTH);
    }

    private static @Nullable String join(Call call, List<PartEntry> parts, Map<String, Found> found) {
        var text = new StringBuilder();
        for (PartEntry part : parts) {
            Found piece = found.get(part.id());
            String content = piece == null ? null : piece.part().content();
            if (content != null) {
                text.append(text.isEmpty() || part.continues() ? "" : BETWEEN_WRITES)
                        .append(content);
            } else if (!part.isFile()) {
                call.audit().markPartial();
            }
        }
        return text.isEmpty() ? null : text.toString();
    }

    private static Document.Status status(PartEntry part, @Nullable Found found) {
        if (part.state() == PartState.FAILED) {
            return Document.Status.FAILED;
        }
        if (part.state() == PartState.PROCESSED || part.state() == PartState.EMPTY) {
            return Document.Status.DONE;
        }
        if (found == null || found.queued()) {
            return Document.Status.QUEUED;
        }
        return switch (found.part().progress()) {
            case PROCESSING -> Document.Status.INDEXING;
            case INDEXED -> Document.Status.DREAMING;
            case DONE -> Document.Status.DONE;
            case FAILED -> Document.Status.FAILED;
        };
    }

    private static boolean mayBeQueued(PartEntry part) {
        return part.state() == PartState.ACCEPTED || part.state() == PartState.FAILED;
    }

    private static long bytes(List<PartEntry> parts) {
        return parts.stream().mapToLong(PartEntry::bytes).sum();
    }
}
