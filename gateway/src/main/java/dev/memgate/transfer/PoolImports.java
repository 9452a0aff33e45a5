package dev.memgate.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.VersionKeeper;
import dev.memgate.access.WritableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.edit.DocumentDeletions;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.input.InputText;
import dev.memgate.ledger.ImportedDocuments;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes documents that were exported. They are the importer's own writes, and what was private stays so. */
@Component
@RequiredArgsConstructor
public class PoolImports {

    private static final int UNDONE_AT_ONCE = 100;

    /** One import of one file. A trial stores nothing, and says what would become of each line. */
    public record Run(UUID id, Instant began, boolean trial) {}

    /** What became of some lines: who can read each of those that were taken, and remarks on the rest. */
    public record Outcome(List<Visibility> taken, List<ImportLine.Remark> refused, List<ImportLine.Remark> warnings) {}

    private final TextGuard guard;
    private final WritableSides sides;
    private final DocumentFinder finder;
    private final TextFingerprints fingerprints;
    private final VersionKeeper keeper;
    private final Captures captures;
    private final ImportedStates states;
    private final ImportedDocuments imported;
    private final DocumentDeletions deletions;

    public Mono<Outcome> add(Call call, Run run, List<ImportLine> lines) {
        var outcome = new Outcome(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        return Flux.fromIterable(lines)
                .publishOn(Schedulers.boundedElastic())
                .filter(line -> isStorable(call, line, outcome))
                .collect(Collectors.groupingBy(ImportLine::wasPrivate, TreeMap::new, Collectors.toList()))
                .flatMapIterable(Map::entrySet)
                .concatMap(alike -> add(call, run, alike.getValue(), alike.getKey(), outcome))
                .then(Mono.just(outcome));
    }

    /** Call it once all the file's lines are stored. */
    public Mono<Void> finish(Call call, Run run, List<ImportLine> lines) {
        Map<String, String> successors = new HashMap<>();
        lines.stream()
                .filter(line -> line.successor() != null)
                .forEach(line -> successors.put(
                        requireNonNull(line.draft().customId()).substring(ImportedDocuments.CUSTOM_ID.length()),
                        line.successor()));
        return imported.linkSuccessors(call.caller().memberId(), successors).then(imported.finish(run.id()));
    }

    /** Deletes some of the documents that the caller's import made, and gives how many. Call it until that is none. */
    public Mono<Long> undo(Call call, UUID importId) {
        return imported.madeBy(importId, call.caller(), UNDONE_AT_ONCE)
                .collectList()
                .flatMap(ids -> ids.isEmpty()
                        ? Mono.just(0L)
                        : deletions
                                .byId(call, null, ids)
                                .map(outcomes -> outcomes.stream()
                                        .map(RemovalOutcome::orThrow)
                                        .toList())
                                .map(done -> (long) done.size()));
    }

    private boolean isStorable(Call call, ImportLine line, Outcome outcome) {
        try {
            String text = guard.write(call, line.draft()).content();
            if (InputText.isBlank(text)) {
                throw Problem.invalid("text", "holds nothing that the guards let through");
            }
            if (line.isDormant()
                    && (line.draft().kind() == WriteKind.TRANSCRIPT
                            || text.getBytes(UTF_8).length > KeptText.MAX_BYTES)) {
                throw Problem.invalid(
                        "text", "holds something that was forgotten. Take that out, and set forgotten to false");
            }
            return true;
        } catch (Problem refused) {
            outcome.refused().add(new ImportLine.Remark(line.number(), refused.message()));
            return false;
        }
    }

    private Mono<Void> add(Call call, Run run, List<ImportLine> lines, boolean wasPrivate, Outcome outcome) {
        Mono<List<Visibility>> outlook = wasPrivate
                ? Mono.just(Collections.nCopies(lines.size(), Visibility.PRIVATE))
                : sides.outlook(call, drafts(lines));
        return outlook.flatMap(readers -> {
            List<ImportLine> taken = new ArrayList<>();
            for (int i = 0; i < lines.size(); i++) {
                ImportLine line = lines.get(i);
                if (line.isDormant() && readers.get(i) == Visibility.REVIEW) {
                    outcome.refused()
                            .add(new ImportLine.Remark(
                                    line.number(), "It is superseded or forgotten, so it is not sent for review."));
                } else {
                    taken.add(line);
                    outcome.taken().add(readers.get(i));
                }
            }
            return run.trial() || taken.isEmpty() ? Mono.empty() : store(call, run, taken, wasPrivate, outcome);
        });
    }

    private Mono<Void> store(Call call, Run run, List<ImportLine> lines, boolean wasPrivate, Outcome outcome) {
        return keepReplaced(call, lines)
                .then(states.pastOf(call, run, lines))
                .publishOn(Schedulers.boundedElastic())
                .flatMap(past -> captures.addWhole(call, drafts(lines), wasPrivate, past))
                .flatMap(saved -> states.mark(call, lines, saved, outcome.warnings()));
    }

    /** A shared note that a corrected line replaces keeps its old text in its history, if its store gives that. */
    private Mono<Void> keepReplaced(Call call, List<ImportLine> lines) {
        Map<String, ImportLine> byId = new HashMap<>();
        lines.forEach(line -> byId.put(requireNonNull(line.draft().customId()), line));
        return finder.candidates(call, lines.get(0).draft().tag(), byId.keySet())
                .flatMapIterable(Map::entrySet)
                .publishOn(Schedulers.boundedElastic())
                .flatMapIterable(named -> named.getValue().stream()
                        .filter(found ->
                                found.grant().side().isShared() && found.entry().kind() == WriteKind.NOTE)
                        .filter(found -> !found.entry()
                                .lastFingerprint()
                                .equals(fingerprints.of(guard.write(
                                        call,
                                        requireNonNull(byId.get(named.getKey())).draft()))))
                        .toList())
                .concatMap(keeper::keep)
                .onErrorComplete(Problem.class)
                .then();
    }

    private static List<WriteDraft> drafts(List<ImportLine> lines) {
        return lines.stream().map(ImportLine::draft).toList();
    }
}
