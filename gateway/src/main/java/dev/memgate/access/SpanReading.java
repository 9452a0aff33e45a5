package dev.memgate.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.TextGuard;
import dev.memgate.http.StreamedTexts;
import dev.memgate.input.InputText;
import dev.memgate.ledger.PartBatches;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.limit.CallBill;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.store.StoredPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Joins and screens the text of some spans for {@link GuardedReader}. Up to one batch of text is fetched at once. With
 * more, only the parts' descriptions are, and the text is fetched a batch at a time while the reply is sent.
 */
@RequiredArgsConstructor
final class SpanReading {

    static final String BETWEEN_WRITES = "\n\n";

    /** A batch is in memory as bytes, as text and screened. */
    private static final int COPIES = 4;

    /** So much of a streamed part's last line waits for the next part, which may complete a mark or a secret. */
    private static final int LONGEST_CARRY = 8000;

    interface PartSource {
        Mono<List<StoredPart>> parts(ReadGrant grant, List<PartEntry> batch, boolean withText);
    }

    private record Batch(ReadGrant grant, List<PartEntry> parts) {}

    private final AuditedRequest request;
    private final List<TextSpan> spans;
    private final PartSource source;
    private final BiFunction<ReadGrant, List<PartEntry>, Mono<Map<String, StoredPart>>> streamSource;
    private final Map<String, StoredPart> found = new HashMap<>();
    private final Map<Long, ReadGrant> grants = new HashMap<>();
    private final Map<String, List<PartEntry>> batchOfPart = new HashMap<>();
    private List<PartEntry> heldBatch = List.of();
    private Mono<Map<String, StoredPart>> held = Mono.empty();

    Mono<List<TextSpan.Shown>> read() {
        List<PartEntry> withText = spans.stream()
                .filter(TextSpan::withText)
                .flatMap(span -> span.parts().stream())
                .toList();
        boolean streamed = withText.stream().mapToLong(PartEntry::bytes).sum() > PartBatches.MAX_BYTES;
        List<PartEntry> described = new ArrayList<>();
        for (TextSpan span : spans) {
            grants.put(span.grant().side().id(), span.grant());
            described.addAll(streamed || !span.withText() ? toDescribe(span) : List.of());
        }
        List<Mono<List<StoredPart>>> reads = reads(described, false);
        reads.addAll(reads(streamed ? List.of() : withText, true));
        return CallBill.expectUpstreamCalls(streamed ? planBatches(withText) : 0)
                .then(request.gather(reads, read -> read))
                .doOnNext(groups -> groups.forEach(group -> group.forEach(part -> found.put(part.id(), part))))
                .thenMany(Flux.fromIterable(spans))
                .concatMap(span -> text(span, streamed).singleOptional().map(text -> shown(span, text.orElse(null))))
                .collectList();
    }

    /** A queued part is sure to be there, and describing it would take all its text, so only a first one is asked for. */
    private static List<PartEntry> toDescribe(TextSpan span) {
        Predicate<PartEntry> needed = part -> span.withText() && part.state() != PartState.ACCEPTED;
        return span.parts().stream()
                .filter(needed.or(part -> part.equals(span.parts().get(0))))
                .toList();
    }

    /** Gives the number of upstream calls that the batches will take. */
    private int planBatches(List<PartEntry> parts) {
        int calls = 0;
        for (List<PartEntry> batch : PartBatches.of(parts)) {
            batch.forEach(part -> batchOfPart.put(part.id(), batch));
            for (Batch side : bySide(batch)) {
                calls += side.grant().side().isLocal() ? 0 : 1;
            }
        }
        return calls;
    }

    private List<Mono<List<StoredPart>>> reads(List<PartEntry> parts, boolean withText) {
        List<Mono<List<StoredPart>>> reads = new ArrayList<>();
        ToIntFunction<PartEntry> size = part -> withText || part.mayBeQueued() ? part.bytes() : 0;
        for (Batch side : bySide(parts)) {
            for (List<PartEntry> batch : PartBatches.of(side.parts(), size)) {
                long bytes = batch.stream().mapToInt(size).sum();
                request.gathered(bytes);
                Flux<StoredPart> read =
                        source.parts(side.grant(), batch, withText).flatMapIterable(all -> all);
                reads.add(CallBill.holding(COPIES * bytes, read)
                        .map(part -> part.summarised(withText))
                        .collectList());
            }
        }
        return reads;
    }

    private Mono<String> text(TextSpan span, boolean streamed) {
        return !span.withText() ? Mono.empty() : streamed ? streamedText(span) : Mono.justOrEmpty(wholeText(span));
    }

    private TextSpan.Shown shown(TextSpan span, @Nullable String text) {
        Map<String, StoredPart.Progress> progress = new HashMap<>();
        span.parts().stream()
                .flatMap(part -> Stream.ofNullable(found.get(part.id())))
                .forEach(part -> progress.put(part.id(), part.progress()));
        StoredPart head =
                span.parts().isEmpty() ? null : found.get(span.parts().get(0).id());
        return head == null
                ? new TextSpan.Shown(null, "text", null, text, progress)
                : new TextSpan.Shown(
                        TextGuard.recalledOrNull(request, head.title()),
                        head.type(),
                        TextGuard.recalledOrNull(request, head.summary()),
                        text,
                        progress);
    }

    private @Nullable String wholeText(TextSpan span) {
        var text = new StringBuilder();
        for (PartEntry part : available(span, part -> content(found, part) != null)) {
            text.append(text.isEmpty() || part.continues() ? "" : BETWEEN_WRITES)
                    .append(content(found, part));
        }
        return text.isEmpty() ? null : TextGuard.recalled(request, text.toString());
    }

    private Mono<String> streamedText(TextSpan span) {
        List<PartEntry> parts = available(
                span, part -> found.containsKey(part.id()) || (part.state() == PartState.ACCEPTED && !part.isFile()));
        Flux<String> pieces = Flux.defer(() -> {
            var carried = new StringBuilder();
            return Flux.range(0, parts.size())
                    .concatMap(i -> batchWith(parts.get(i)).map(batch -> piece(parts, i, batch, carried)), 0);
        });
        return parts.isEmpty()
                ? Mono.empty()
                : StreamedTexts.placeholderFor(CallBill.holding((long) COPIES * PartBatches.MAX_BYTES, pieces));
    }

    private String piece(List<PartEntry> parts, int i, Map<String, StoredPart> batch, StringBuilder carried) {
        PartEntry part = parts.get(i);
        String content = content(batch, part);
        if (content == null && !part.isFile()) {
            throw Problem.of(CallError.UPSTREAM_UNAVAILABLE, "Some of the text could no longer be had.");
        }
        carried.append(i == 0 || part.continues() ? "" : BETWEEN_WRITES).append(requireNonNullElse(content, ""));
        int lineEnd = Math.max(carried.lastIndexOf("\n") + 1, carried.length() - LONGEST_CARRY);
        String piece = InputText.cut(carried.toString(), i == parts.size() - 1 ? carried.length() : lineEnd);
        carried.delete(0, piece.length());
        return TextGuard.recalled(request, piece);
    }

    /** Texts are sent in the order of their spans, so holding one batch is enough to fetch each only once. */
    private synchronized Mono<Map<String, StoredPart>> batchWith(PartEntry part) {
        List<PartEntry> batch = requireNonNull(batchOfPart.get(part.id()));
        if (!batch.equals(heldBatch)) {
            heldBatch = batch;
            held = Flux.fromIterable(bySide(batch))
                    .concatMap(side -> streamSource.apply(side.grant(), side.parts()))
                    .<Map<String, StoredPart>>collect(HashMap::new, Map::putAll)
                    .cache();
        }
        return held.publishOn(Schedulers.boundedElastic());
    }

    /** A text with a gap makes the answer partial. A file need not have any text. */
    private List<PartEntry> available(TextSpan span, Predicate<PartEntry> isThere) {
        if (span.parts().stream().anyMatch(part -> !part.isFile() && !isThere.test(part))) {
            request.audit().markPartial();
        }
        return span.parts().stream().filter(isThere).toList();
    }

    private List<Batch> bySide(List<PartEntry> parts) {
        return parts.stream().collect(Collectors.groupingBy(PartEntry::sideId)).entrySet().stream()
                .map(side -> new Batch(requireNonNull(grants.get(side.getKey())), side.getValue()))
                .toList();
    }

    private static @Nullable String content(Map<String, StoredPart> found, PartEntry part) {
        StoredPart stored = found.get(part.id());
        return stored == null ? null : stored.content();
    }
}
