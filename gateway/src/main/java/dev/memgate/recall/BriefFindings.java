package dev.memgate.recall;

import dev.memgate.access.Authorships;
import dev.memgate.access.GuardedPassage;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.SignedPart;
import dev.memgate.memory.BriefFinding;
import dev.memgate.memory.Passage;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sums up passages for a prompt: each fact once, on one line, with the writer of that very text. */
@Component
@RequiredArgsConstructor
class BriefFindings {

    private static final Pattern WHITE_SPACE = Pattern.compile("[\\s\\p{Z}\\p{Cc}]+");

    private record Fact(Authorships.Attributed found, Passage passage) {}

    private final Authorships authorships;

    /** Facts that were saved repeatedly come first, then the newest. */
    Mono<List<BriefFinding>> of(Call call, List<GuardedPassage> passages) {
        return authorships.of(passages).flatMap(hits -> call.toShow(() -> findings(call, hits)));
    }

    private static List<BriefFinding> findings(Call call, List<Authorships.Attributed> hits) {
        Map<String, List<Fact>> byText = hits.stream()
                .map(found -> new Fact(found, found.passage().reveal()))
                .collect(Collectors.groupingBy(
                        fact -> oneLine(fact.passage().text()).toLowerCase(Locale.ROOT)));
        return byText.values().stream()
                .map(alike -> finding(call, alike))
                .sorted(Comparator.comparingInt(BriefFinding::timesSaved)
                        .thenComparing(BriefFinding::savedAt)
                        .reversed())
                .toList();
    }

    private static BriefFinding finding(Call call, List<Fact> alike) {
        Fact newest = Collections.max(
                alike, Comparator.comparing(fact -> fact.passage().createdAt()));
        // Names and tags are their owners' text too, and end up inside the same frame.
        return new BriefFinding(
                newest.passage().id(),
                oneLine(newest.passage().text()),
                oneLine(TextGuard.recalled(call, newest.found().passage().side().pool())),
                oneLine(TextGuard.recalled(call, byline(newest.found()))),
                savedAt(newest),
                timesSaved(alike));
    }
    /** A search has counted and dropped its copies already, while a list still has them. */
    private static int timesSaved(List<Fact> alike) {
        List<GuardedPassage> passages =
                alike.stream().map(fact -> fact.found().passage()).toList();
        long listed =
                passages.stream().map(GuardedPassage::documentId).distinct().count();
        return passages.stream().mapToInt(GuardedPassage::timesSaved).reduce((int) listed, Math::max);
    }

    private static Instant savedAt(Fact fact) {
        return Optional.ofNullable(fact.found().write())
                .map(SignedPart::origin)
                .map(ImportedOrigin::writtenAt)
                .orElse(fact.passage().createdAt());
    }

    private static String byline(Authorships.Attributed found) {
        SignedPart write = found.write();
        if (write == null) {
            return "author unknown";
        }
        PartAuthor author = write.part().author();
        ImportedOrigin origin = write.origin();
        String imported =
                origin == null || origin.byline() == null ? "" : ", imported as written by " + origin.byline();
        return "%s by %s with %s on %s%s%s"
                .formatted(
                        NameRules.of(write.kind()),
                        write.member(),
                        author.cli(),
                        author.machine(),
                        found.certain() ? "" : " (main source)",
                        imported);
    }

    static String oneLine(String text) {
        return WHITE_SPACE.matcher(text).replaceAll(" ").strip();
    }
}
