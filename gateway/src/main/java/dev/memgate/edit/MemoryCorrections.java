package dev.memgate.edit;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.GuardedPassage;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.WriteThreads;
import dev.memgate.capture.Captures;
import dev.memgate.ledger.MemoryId;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Replaces a memory's text. The upstream cannot edit one, so the new text is saved beside it, on the same side, and the
 * old one is forgotten once the store has the new.
 */
@Component
@RequiredArgsConstructor
public class MemoryCorrections {

    public record Correction(String oldId, WriteAcknowledgement successor) {}

    private final MemoryMatcher matcher;
    private final ReadableSides readable;

    private final DocumentFinder finder;
    private final Captures captures;
    private final DocumentPatches patches;

    /** Also takes the id of a saved note, since that is the id which creating a memory returns. */
    public Mono<Correction> byId(Call call, String id, WriteDraft successor) {
        if (MemoryId.parse(id) != null) {
            return correct(call, matcher.byId(call, successor.tag(), List.of(id)), successor);
        }
        return finder.one(call, successor.tag(), id)
                .filter(found -> found.entry().kind() == WriteKind.NOTE)
                .flatMap(note -> rewrite(call, note.id(), successor))
                .switchIfEmpty(Mono.error(MemoryId::notFound));
    }

    public Mono<Correction> byContent(Call call, String content, WriteDraft successor) {
        MemoryMatcher.Wording wording = matcher.wording(call, content);
        return readable.under(call, List.of(successor.tag()))
                .flatMap(grants -> matcher.documentsSaying(call, grants, wording)
                        .flatMap(notes -> notes.isEmpty()
                                ? correct(call, matcher.memoriesSaying(call, grants, wording), successor)
                                : rewrite(call, notes.keySet().iterator().next(), successor)));
    }

    private Mono<Correction> rewrite(Call call, String documentId, WriteDraft successor) {
        return Mono.defer(() -> patches.patch(call, successor.tag(), documentId, successor))
                .subscribeOn(WriteThreads.forBytes(successor.content().length()))
                .map(acknowledgement -> new Correction(documentId, acknowledgement));
    }

    private Mono<Correction> correct(Call call, Flux<GuardedPassage> found, WriteDraft successor) {
        return found.next()
                .switchIfEmpty(Mono.error(MemoryId::notFound))
                .publishOn(WriteThreads.forBytes(successor.content().length()))
                .flatMap(old -> {
                    WriteGrant grant = ChangeGrants.forCorrecting(call, old, successor);
                    WriteDraft note = WriteDraft.text(
                            successor.tag(),
                            null,
                            successor.content(),
                            old.reveal().metadata().with(successor.metadata()),
                            successor.options());
                    call.audit().changed(old.id());
                    return captures.addInPlaceOf(call, grant, MemoryMatcher.toForget(old), note)
                            .map(saved -> new Correction(old.id(), saved));
                });
    }
}
