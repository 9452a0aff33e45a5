package dev.memgate.edit;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.MemoryId;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.edit.MemoryMatcher.Claim;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.WriteGrant;
import dev.memgate.recall.PassageLists;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Replaces a memory's text. The upstream cannot edit one, so the new text is saved beside it, on the same side, and
 * the old one is then forgotten.
 */
@Component
@RequiredArgsConstructor
public class MemoryCorrections {

    public record Correction(String oldId, WriteAcknowledgement successor) {}

    private final MemoryMatcher matcher;
    private final ReadableSides views;
    private final DocumentFinder finder;
    private final Captures captures;
    private final DocumentPatches patches;
    private final MemoryForgetting forgetting;

    /** Also takes the id of a saved note, since that is the id which creating a memory returns. */
    public Mono<Correction> byId(Call call, String id, WriteDraft successor) {
        if (MemoryId.parse(id) != null) {
            return correct(call, matcher.byId(call, successor.tag(), List.of(id)), successor);
        }
        return finder.one(call, successor.tag(), id)
                .filter(target -> target.document().kind() == WriteKind.NOTE)
                .flatMap(target -> rewrite(call, target.document().id(), successor))
                .switchIfEmpty(Mono.error(PassageLists::notFound));
    }

    public Mono<Correction> byContent(Call call, String content, WriteDraft successor) {
        MemoryMatcher.Wording wording = matcher.wording(call, content);
        return views.select(call, List.of(successor.tag()), MetadataFilter.NONE)
                .flatMap(selection -> matcher.documentsSaying(call, selection, wording)
                        .flatMap(notes -> notes.isEmpty()
                                ? correct(call, matcher.memoriesSaying(call, selection.views(), wording), successor)
                                : rewrite(call, notes.keySet().iterator().next(), successor)));
    }

    private Mono<Correction> rewrite(Call call, String documentId, WriteDraft successor) {
        return Mono.defer(() -> patches.patch(call, successor.tag(), documentId, successor))
                .subscribeOn(Captures.threadFor(successor.content().length()))
                .map(acknowledgement -> new Correction(documentId, acknowledgement));
    }

    private Mono<Correction> correct(Call call, Flux<Claim> found, WriteDraft successor) {
        return found.next()
                .switchIfEmpty(Mono.error(PassageLists::notFound))
                .publishOn(Captures.threadFor(successor.content().length()))
                .flatMap(old -> {
                    WriteGrant grant = old.grant();
                    if (grant == null) {
                        return Mono.error(DocumentFinder.notYours());
                    }
                    DocumentPatches.refuseIfPrivate(call, grant.side(), successor);
                    WriteDraft draft = WriteDraft.text(
                            successor.tag(),
                            null,
                            successor.content(),
                            old.metadata().with(successor.metadata()),
                            successor.options());
                    return captures.add(call, List.of(draft), any -> Mono.just(grant))
                            .delayUntil(saved -> forgetting.forget(call, List.of(old), false))
                            .map(saved -> new Correction(old.id(), saved.get(0)));
                });
    }
}
