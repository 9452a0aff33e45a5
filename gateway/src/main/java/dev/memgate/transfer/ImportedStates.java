package dev.memgate.transfer;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.NoteWriter;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.ImportedDocuments;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.ledger.NoteStates;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteKind;
import java.util.List;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Gives imported documents what their lines say besides their text: origin, history, flags, and whether they stand or are superseded. */
@Component
@RequiredArgsConstructor
class ImportedStates {

    private final DocumentFinder finder;
    private final TextGuard guard;
    private final ImportedDocuments imported;
    private final NoteStates states;
    private final NoteVersions versions;
    private final NoteFlags flags;
    private final NoteWriter writer;
    private final TransactionalOperator transactions;

    /** Each document has a transaction of its own, so that a state which cannot be had costs only a warning. */
    Mono<Void> apply(
            Call call,
            PoolImports.Run run,
            List<ImportLine> lines,
            List<WriteAcknowledgement> saved,
            List<ImportLine.Remark> warnings) {
        return finder.candidates(
                        call,
                        null,
                        saved.stream()
                                .map(WriteAcknowledgement::documentId)
                                .distinct()
                                .toList())
                .flatMapMany(found -> Flux.range(0, lines.size())
                        .concatMap(i -> Flux.fromIterable(
                                        found.getOrDefault(saved.get(i).documentId(), List.of()))
                                .next()
                                .flatMap(document -> apply(call, run, lines.get(i), document))
                                .onErrorResume(
                                        failure -> failure instanceof Problem problem
                                                && problem.error().status() < 500,
                                        refused -> Mono.fromRunnable(() -> warnings.add(new ImportLine.Remark(
                                                lines.get(i).number(), ((Problem) refused).message()))))))
                .then();
    }

    private Mono<Void> apply(Call call, PoolImports.Run run, ImportLine line, FoundDocument found) {
        DocumentEntry document = found.entry();
        boolean shared = found.grant().side().isShared() && document.kind() == WriteKind.NOTE;
        Mono<Void> origin = imported.record(document.id(), run.id(), run.began(), screened(call, line.origin()));
        Mono<Void> history = Flux.range(0, shared ? line.history().size() : 0)
                .publishOn(Schedulers.boundedElastic())
                .concatMap(i -> imported.keepEarlier(
                        document.id(),
                        -i,
                        guard.asStored(call, line.history().get(i).text()),
                        screened(call, line.history().get(i).origin())))
                .then();
        Mono<Void> locked = writer.lockUnchanged(List.of(document));
        boolean hasMarks =
                line.isDormant() || line.standing() || (shared && !line.flags().isEmpty());
        return locked.then(origin)
                .then(history)
                .as(transactions::transactional)
                .then(
                        hasMarks
                                ? locked.then(Mono.defer(() -> mark(call, line, found)))
                                        .as(transactions::transactional)
                                : Mono.empty());
    }

    private Mono<Void> mark(Call call, ImportLine line, FoundDocument found) {
        DocumentEntry document = found.entry();
        Mono<Void> kept = Mono.defer(() -> versions.keep(
                        document.id(),
                        document.lastPart(),
                        guard.asStored(call, line.draft().content())))
                .subscribeOn(Schedulers.boundedElastic());
        if (line.isDormant()) {
            return states.of(document.id())
                    .filter(state -> state.supersededBy() == null)
                    .flatMap(live -> kept.then(versions.supersede(document, document.id())));
        }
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
        return flagged.then(kept).then(versions.setStanding(document, true));
    }

    /** Flags become one of the importer's, which names those who raised them. */
    private String reasons(Call call, ImportLine line) {
        String all = line.flags().stream()
                .map(flag -> flag.member() + ": " + flag.reason())
                .collect(Collectors.joining("\n"));
        return InputText.cut(guard.asStored(call, all), 10 * NoteFlagging.MAX_REASON_LENGTH);
    }

    private ImportedOrigin screened(Call call, ImportedOrigin origin) {
        return new ImportedOrigin(
                origin.byline() == null ? null : guard.asStored(call, origin.byline()), origin.writtenAt());
    }
}
