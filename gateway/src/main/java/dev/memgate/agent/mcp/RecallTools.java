package dev.memgate.agent.mcp;

import static dev.memgate.agent.SharedReplyShapes.each;
import static dev.memgate.agent.SharedReplyShapes.time;

import dev.memgate.agent.ContextBlock;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Hit;
import dev.memgate.agent.SharedReplyShapes.ProfileSections;
import dev.memgate.agent.WriteFields;
import dev.memgate.call.Call;
import dev.memgate.memory.BriefFinding;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.recall.PromptBriefs;
import dev.memgate.recall.Recall;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The tools that search. */
@Component
@RequiredArgsConstructor
class RecallTools {

    private static final double THRESHOLD = 0.55;
    private static final int BLOCK_LENGTH = 12_000;
    private static final String NOTHING = "No memories match.";

    private record Found(ProfileSections profile, List<Hit> results) {}

    private record Finding(String id, String memory, String pool, String byline, String savedAt, int timesSaved) {}

    private final Recall recall;
    private final PromptBriefs briefs;

    Mono<McpToolOutput> profile(Call call, McpArguments arguments) {
        return recall.profile(call, arguments.tag(), MetadataFilter.NONE, List.of())
                .map(profile -> new McpToolOutput(
                        block(lines(profile).toList(), "The profile is empty."), Map.of("profile", data(profile))));
    }

    Mono<McpToolOutput> search(Call call, McpArguments arguments) {
        String tag = arguments.tag();
        var search = SearchRequest.plain(
                WriteFields.content(arguments.fields(), "query"),
                SearchRequest.Mode.HYBRID,
                ReadFields.DEFAULT_LIMIT,
                THRESHOLD,
                MetadataFilter.NONE);
        Mono<Recall.Briefing> found = arguments.fields().flag("includeProfile", false)
                ? recall.briefing(call, tag, List.of(), search)
                : recall.search(call, arguments.tags(), search).map(hits -> new Recall.Briefing(Profile.EMPTY, hits));
        return found.map(briefing -> {
            Stream<String> hits = briefing.hits().stream()
                    .map(SearchHit::passage)
                    .map(passage -> "[id %s] %s".formatted(passage.id(), passage.text()));
            return new McpToolOutput(
                    block(Stream.concat(hits, lines(briefing.profile())).toList(), NOTHING),
                    new Found(data(briefing.profile()), each(briefing.hits(), SharedReplyShapes::hit)));
        });
    }

    Mono<McpToolOutput> everywhere(Call call, McpArguments arguments) {
        return briefs.everywhere(call, WriteFields.content(arguments.fields(), "query"))
                .map(findings -> new McpToolOutput(
                        findings.isEmpty() ? NOTHING : ContextBlock.of(findings, BLOCK_LENGTH),
                        Map.of("findings", each(findings, RecallTools::data))));
    }

    private static String block(List<String> lines, String whenEmpty) {
        return lines.isEmpty() ? whenEmpty : ContextBlock.ofLines(lines, BLOCK_LENGTH);
    }

    private static Stream<String> lines(Profile profile) {
        return Stream.concat(
                profile.lasting().stream().map(fact -> "[lasting] " + fact.text()),
                profile.recent().stream().map(fact -> "[recent] " + fact.text()));
    }

    private static Finding data(BriefFinding fact) {
        return new Finding(fact.id(), fact.text(), fact.pool(), fact.byline(), time(fact.savedAt()), fact.timesSaved());
    }

    private static ProfileSections data(Profile profile) {
        return SharedReplyShapes.profile(profile, List.of("static", "dynamic"), Profile.Fact::text);
    }
}
