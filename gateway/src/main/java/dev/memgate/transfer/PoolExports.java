package dev.memgate.transfer;

import dev.memgate.call.Call;
import dev.memgate.curation.NoteEdits;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.ledger.NoteStates;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Problem;
import dev.memgate.recall.PoolBrowser;
import dev.memgate.team.Role;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads documents for an export, each with all its text and its states. Where a store does not give the text, it fails. */
@Component
@RequiredArgsConstructor
public class PoolExports {

    /**
     * One document.
     *
     * @param complete false only if the store refused some of its text, which is then nowhere to be had
     * @param forgotten whether its text holds a memory that was forgotten
     * @param flags empty unless an owner asks, since flags are addressed to them
     */
    public record Exported(
            PoolBrowser.Entry entry,
            boolean complete,
            boolean forgotten,
            List<KeptText> history,
            List<NoteFlags.Flag> flags) {}

    private final PoolBrowser browser;
    private final NoteStates states;
    private final NoteEdits edits;
    private final NoteFlags flags;

    /** Empty if several documents were asked for and some text was missing. Ask for each alone then, to learn whose. */
    public Mono<List<Exported>> page(Call call, PoolBrowser.Shelf shelf, @Nullable String after, int limit) {
        return browser.export(call, shelf, after, limit).flatMap(page -> {
            boolean complete = !call.audit().isPartial();
            if (!complete && limit > 1) {
                return Mono.empty();
            }
            page.stream()
                    .map(PoolBrowser.Entry::document)
                    .filter(document -> !complete && document.status() != Document.Status.FAILED)
                    .findAny()
                    .ifPresent(document -> {
                        throw Problem.of(
                                CallError.UPSTREAM_UNAVAILABLE,
                                "The export stopped, because the store did not give the text of %s. If the pool is moving, wait until that is done."
                                        .formatted(document.id()));
                    });
            return states.partlyForgotten(
                            page.stream().map(entry -> entry.document().id()).toList())
                    .flatMapMany(forgotten -> Flux.fromIterable(page)
                            .concatMap(entry -> exported(
                                    call,
                                    entry,
                                    complete,
                                    forgotten.contains(entry.document().id()))))
                    .collectList();
        });
    }

    private Mono<Exported> exported(Call call, PoolBrowser.Entry entry, boolean complete, boolean forgotten) {
        String id = entry.document().id();
        boolean mayHaveHistory = entry.side().isShared()
                && (entry.state().version() > 1 || entry.state().importedFrom() != null);
        Mono<List<KeptText>> history = !mayHaveHistory
                ? Mono.just(List.of())
                : edits.history(call, id)
                        .map(all -> all.earlier().stream()
                                .filter(kept -> !kept.current())
                                .toList());
        Flux<NoteFlags.Flag> open =
                entry.state().flags() > 0 && call.caller().role() == Role.OWNER ? flags.on(id) : Flux.empty();
        return history.zipWhen(
                earlier -> open.collectList(),
                (earlier, raised) -> new Exported(entry, complete, forgotten, earlier, raised));
    }
}
