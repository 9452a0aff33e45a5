package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.MemoryId;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.Bylines;
import dev.memgate.ledger.Bylines.Byline;
import dev.memgate.memory.BriefFinding;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Searches several pools and sums up the hits for a prompt: each fact once, with its author. */
@Component
@RequiredArgsConstructor
public class PromptBriefs {

    /** What the plugins ask of a hit before they show it. */
    private static final double THRESHOLD = 0.55;

    private static final int MAX_HITS = 30;

    /** Each side is an upstream call. */
    private static final int MAX_SIDES = 16;

    private static final Pattern WHITE_SPACE = Pattern.compile("[\\s\\p{Z}\\p{Cc}]+");

    private final ReadableSides views;
    private final Pools pools;
    private final Recall recall;
    private final Bylines bylines;
    private final TextGuard guard;

    /** Facts that were saved repeatedly come first, then the newest. */
    public Mono<List<BriefFinding>> under(Call call, List<String> tags, String prompt) {
        String query = guard.query(call, prompt);
        return views.select(call, tags, MetadataFilter.NONE)
                .flatMap(selection -> brief(call, selection.views(), query));
    }

    /** Where there are too many sides, those of pools that the caller works in, then those written to last. */
    public Mono<List<BriefFinding>> everywhere(Call call, String prompt) {
        String query = guard.query(call, prompt);
        return pools.allReadable(call.caller())
                .collectList()
                .flatMap(bylines::newestFirst)
                .flatMapIterable(sides -> {
                    if (sides.size() > MAX_SIDES) {
                        call.audit().markPartial();
                    }
                    Set<String> workedIn = sides.stream()
                            .filter(side -> !side.isShared())
                            .map(PoolSide::pool)
                            .collect(Collectors.toSet());
                    return sides.stream()
                            .sorted(Comparator.comparing(side -> !workedIn.contains(side.pool())))
                            .limit(MAX_SIDES)
                            .toList();
                })
                .flatMapSequential(side -> views.byId(call, side.id(), ""))
                .collectList()
                .flatMap(sides -> brief(call, sides, query));
    }

    private Mono<List<BriefFinding>> brief(Call call, List<ReadGrant> sides, String query) {
        Map<Long, PoolSide> byId =
                sides.stream().collect(Collectors.toMap(view -> view.side().id(), ReadGrant::side));
        return recall.merged(
                        call,
                        sides,
                        SearchRequest.plain(query, SearchRequest.Mode.HYBRID, MAX_HITS, THRESHOLD, MetadataFilter.NONE))
                .map(hits -> hits.stream().map(SearchHit::passage).toList())
                .flatMap(passages -> bylines.of(
                                List.copyOf(byId.values()),
                                passages.stream().map(PromptBriefs::documentOf).toList())
                        .map(known -> passages.stream()
                                .collect(Collectors.groupingBy(
                                        passage -> oneLine(passage.text()).toLowerCase(Locale.ROOT)))
                                .values()
                                .stream()
                                .map(alike -> finding(call, alike, byId, known))
                                .sorted(Comparator.comparingInt(BriefFinding::timesSaved)
                                        .thenComparing(BriefFinding::savedAt)
                                        .reversed())
                                .toList()));
    }

    private BriefFinding finding(Call call, List<Passage> alike, Map<Long, PoolSide> sides, Map<String, Byline> known) {
        Passage newest = Collections.max(alike, Comparator.comparing(Passage::createdAt));
        PoolSide side = requireNonNull(
                sides.get(requireNonNull(MemoryId.parse(newest.id())).sideId()));
        Byline by = known.get(documentOf(newest));
        String byline = by == null
                ? "author unknown"
                : "%s by %s with %s on %s"
                        .formatted(by.kind().name().toLowerCase(Locale.ROOT), by.author(), by.cli(), by.machine());
        // Names and tags are their owners' text too, and end up inside the same wrapper.
        return new BriefFinding(
                newest.id(),
                oneLine(newest.text()),
                oneLine(guard.recalled(call, side.pool())),
                oneLine(guard.recalled(call, byline)),
                newest.createdAt(),
                (int) alike.stream().map(PromptBriefs::documentOf).distinct().count());
    }

    private static String documentOf(Passage passage) {
        return passage.source() == null ? "" : passage.source().id();
    }

    private static String oneLine(String text) {
        return WHITE_SPACE.matcher(text).replaceAll(" ").strip();
    }
}
