package dev.memgate.curation;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.NoteOutlook;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the live notes of a shared pool that a new note repeats or closely matches. */
@Component
@RequiredArgsConstructor
public class SimilarNotes {

    private static final int MOST = 3;
    private static final int HITS = 10;
    private static final int SHOWN_LENGTH = 500;

    /** Scores differ between stores, so a match is close if its store is very sure, or if most of the words are the same. */
    private static final double SURE_SCORE = 0.9;

    private static final double SHARED_WORDS = 0.5;

    /** Saving must not wait long for advice, nor fail for want of it. */
    private static final Duration PATIENCE = Duration.ofMillis(1500);

    /** The id is that of its document. */
    public record Similar(String id, String text, boolean exact) {}

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final GuardedReader reader;
    private final TextFingerprints fingerprints;
    private final TextGuard guard;

    /** The text must have been through the guard. It costs one upstream call. */
    Mono<List<Similar>> to(Call call, NoteOutlook outlook, String text) {
        if (outlook.visibility() == Visibility.PRIVATE
                || InputText.isBlank(text)
                || text.length() > NoteEdits.MAX_LENGTH) {
            return Mono.just(List.of());
        }
        return sides.ofSharedPool(call, outlook.resolution().pool().label())
                .flatMapIterable(grants -> grants)
                .filter(grant -> !grant.side().isAdopted())
                .concatMap(grant -> Flux.concat(repeated(grant, text), close(call, grant, text)))
                .distinct(Similar::id)
                .take(MOST)
                .collectList();
    }

    /** The ledger knows of a copy at once, before any store has it. */
    private Flux<Similar> repeated(ReadGrant grant, String text) {
        return finder.consistingOf(List.of(grant), fingerprints.of(text))
                .flatMapIterable(found -> found)
                .map(found -> new Similar(found.id(), InputText.cut(text, SHOWN_LENGTH), true));
    }

    private Flux<Similar> close(Call call, ReadGrant grant, String text) {
        MetadataFilter notes = MetadataFilter.is(ProvenanceStamp.KIND, WriteKind.NOTE.name());
        return reader.search(
                        grant, SearchRequest.plain(guard.query(call, text), SearchRequest.Mode.HYBRID, HITS, 0, notes))
                .timeout(PATIENCE, Mono.empty())
                .onErrorComplete(Problem.class)
                .flatMapIterable(hits -> hits)
                .filter(hit -> hit.documentId() != null
                        && (hit.score() >= SURE_SCORE || hit.wordsInCommonWith(text) >= SHARED_WORDS))
                .map(hit -> new Similar(
                        requireNonNull(hit.documentId()),
                        InputText.cut(hit.reveal().text(), SHOWN_LENGTH),
                        hit.says(text)));
    }
}
