package dev.memgate.recall;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.memory.BriefFinding;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Searches several pools and sums up the hits for a prompt: each fact once, with the writer of that very text. */
@Component
@RequiredArgsConstructor
public class PromptBriefs {

    private static final int MAX_HITS = 30;

    /** Each side is an upstream call. */
    private static final int MAX_SIDES = 16;

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final Recall recall;
    private final BriefFindings findings;
    private final TextGuard guard;

    /** Facts that were saved repeatedly come first, then the newest. */
    public Mono<List<BriefFinding>> under(Call call, List<String> tags, String prompt) {
        String query = guard.query(call, prompt);
        return sides.forRecall(call, tags, MetadataFilter.NONE)
                .map(ReadableSides.Selection::grants)
                .flatMap(grants -> brief(call, grants, query));
    }

    /** Where there are too many sides, those of pools that the caller works in, then those written to last. */
    public Mono<List<BriefFinding>> everywhere(Call call, String prompt) {
        String query = guard.query(call, prompt);
        return sides.subscribed(call)
                .zipWith(
                        sides.all(call),
                        (others, own) ->
                                Stream.concat(own.stream(), others.stream()).toList())
                .flatMap(finder::newestFirst)
                .flatMap(grants -> {
                    if (grants.size() > MAX_SIDES) {
                        call.audit().markPartial();
                    }
                    Set<String> workedIn = grants.stream()
                            .map(ReadGrant::side)
                            .filter(side -> !side.isShared())
                            .map(PoolSide::pool)
                            .collect(Collectors.toSet());
                    return brief(
                            call,
                            grants.stream()
                                    .sorted(Comparator.comparing(grant ->
                                            !workedIn.contains(grant.side().pool())))
                                    .limit(MAX_SIDES)
                                    .toList(),
                            query);
                });
    }

    private Mono<List<BriefFinding>> brief(Call call, List<ReadGrant> grants, String query) {
        grants.forEach(grant -> call.audit().reached(grant.side()));
        var search = SearchRequest.plain(
                query, SearchRequest.Mode.HYBRID, MAX_HITS, SearchHit.WORTH_SHOWING, MetadataFilter.NONE);
        return recall.best(call, grants, search).flatMap(hits -> findings.of(call, hits));
    }
}
