package dev.memgate.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.capture.NoteWriter;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.ImportedDocuments;
import dev.memgate.ledger.ImportedDocuments.EarlierText;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.ledger.NoteStates;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.WriteBudgets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Gives imported documents what their lines say besides their text: origin, history, flags, and whether they stand or are superseded. */
@Component
@RequiredArgsConstructor
class ImportedStates {

    /**
     * What a line says that is stored with its text, after the guards.
     *
     * @param dormantText null unless the note is superseded or forgotten
     */
    private record Past(
            ImportedOrigin origin,
            List<EarlierText> history,
            @Nullable String dormantText) {}

    private final DocumentFinder finder;
    private final TextGuard guard;
    private final LedgerWriter ledger;
    private final ImportedDocuments imported;
    private final NoteStates states;
    private final NoteVersions versions;
    private final NoteFlags flags;
    private final NoteWriter writer;
    private final WriteBudgets budgets;
    private final TransactionalOperator transactions;

    /**
     * Gives the step that stores each line's origin and history, and marks what is not to be recalled. It shares the
     * transaction of the text, so that no stop can leave a forgotten note live.
     */
    Mono<Captures.Alongside> pastOf(Call call, PoolImports.Run run, List<ImportLine> lines) {
        return Mono.fromSupplier(
                        () -> lines.stream().map(line -> screened(call, line)).toList())
                .subscribeOn(Schedulers.boundedElastic())
                .delayUntil(pasts ->
                        budgets.admit(call.caller().teamId(), call.policy().limits(), 0, historyBytes(pasts)))
                .map(pasts -> saved -> store(call, run, pasts, saved));
    }

    /** Raises flags and makes notes standing. Each has a transaction of its own, so that a refusal costs only a warning. */
    Mono<Void> mark(
            Call call, List<ImportLine> lines, List<WriteAcknowledgement> saved, List<ImportLine.Remark> warnings) {
        Map<String, Integer> marked = lastLines(saved);
        marked.values().removeIf(i -> !lines.get(i).hasMarks());
        return finder.candidates(call, null, marked.keySet())
                .flatMapMany(found -> Flux.fromIterable(marked.entrySet()).concatMap(one -> {
                    ImportLine line = lines.get(one.getValue());
                    return Flux.fromIterable(found.getOrDefault(one.getKey(), List.of()))
                            .next()
                            .flatMap(document -> writer.lockUnchanged(List.of(document.entry()))
                                    .then(Mono.defer(() -> mark(call, line, document)))
                                    .as(transactions::transactional))
                            .onErrorResume(
                                    failure -> failure instanceof Problem problem
                                            && problem.error().status() < 500,
                                    refused -> Mono.fromRunnable(() -> warnings.add(
                                            new ImportLine.Remark(line.number(), ((Problem) refused).message()))));
                }))
                .then();
    }

    /** Where several lines name one document, the last gives its text, and so its states. */
    private static Map<String, Integer> lastLines(List<WriteAcknowledgement> saved) {
        Map<String, Integer> byDocument = new LinkedHashMap<>();
        for (int i = 0; i < saved.size(); i++) {
            byDocument.put(saved.get(i).documentId(), i);
        }
        return byDocument;
    }

    private Mono<Void> store(Call call, PoolImports.Run run, List<Past> pasts, List<WriteAcknowledgement> saved) {
        Map<String, Integer> lines = lastLines(saved);
        return ledger.lock(lines.keySet())
                .collectList()
                .flatMapIterable(documents -> documents)
                .concatMap(document -> {
                    int line = requireNonNull(lines.get(document.id()));
                    boolean shared = saved.get(line).visibility() == Visibility.TEAM;
                    return store(call, run, document, shared, pasts.get(line));
                })
                .then();
    }

    private Mono<Void> store(Call call, PoolImports.Run run, DocumentEntry document, boolean shared, Past past) {
        Mono<Void> history =
                !shared || document.kind() != WriteKind.NOTE || past.history().isEmpty()
                        ? Mono.empty()
                        : imported.keepEarlier(document.id(), past.history())
                                .flatMap(
                                        bytes -> budgets.spend(List.of(new WriteBudgets.Charge(call.caller(), bytes))));
        Mono<Void> dormant = Mono.justOrEmpty(past.dormantText())
                .filterWhen(text -> states.of(document.id()).map(state -> state.supersededBy() == null))
                .flatMap(text -> versions.keep(document.id(), document.lastPart(), text)
                        .then(versions.supersede(document, document.id())))
                // Only a resend of text that the store refused meets a conflict, and the first import has marked that.
                .onErrorComplete(Problem.class);
        return imported.record(document.id(), run.id(), run.began(), past.origin())
                .then(history)
                .then(dormant);
    }

    private Mono<Void> mark(Call call, ImportLine line, FoundDocument found) {
        DocumentEntry document = found.entry();
        Mono<Void> flagged = line.flags().isEmpty() || !found.grant().side().isShared()
                ? Mono.empty()
                : flags.raise(
                                document,
                                call.caller().memberId(),
                                line.flags().get(0).kind(),
                                reasons(call, line))
                        .then();
        if (!line.standing()) {
            return flagged;
        }
        ChangeGrants.forStanding(call, found.grant().side());
        Mono<Void> kept = Mono.defer(() -> versions.keep(
                        document.id(),
                        document.lastPart(),
                        guard.asStored(call, line.draft().content())))
                .subscribeOn(Schedulers.boundedElastic());
        return flagged.then(kept).then(versions.setStanding(document, true));
    }

    /** Flags become one of the importer's, which names those who raised them. */
    private String reasons(Call call, ImportLine line) {
        String all = line.flags().stream()
                .map(flag -> flag.member() + ": " + flag.reason())
                .collect(Collectors.joining("\n"));
        return InputText.cut(guard.asStored(call, all), 10 * NoteFlagging.MAX_REASON_LENGTH);
    }

    private static long historyBytes(List<Past> pasts) {
        return pasts.stream()
                .flatMap(past -> past.history().stream())
                .mapToLong(earlier -> earlier.text().getBytes(UTF_8).length)
                .sum();
    }

    private Past screened(Call call, ImportLine line) {
        return new Past(
                screened(call, line.origin()),
                line.history().stream()
                        .map(earlier ->
                                new EarlierText(guard.asStored(call, earlier.text()), screened(call, earlier.origin())))
                        .toList(),
                line.isDormant() ? guard.asStored(call, line.draft().content()) : null);
    }

    private ImportedOrigin screened(Call call, ImportedOrigin origin) {
        return new ImportedOrigin(
                origin.byline() == null ? null : guard.asStored(call, origin.byline()), origin.writtenAt());
    }
}
