package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.StreamedReplies;
import dev.memgate.input.Json;
import dev.memgate.limit.BudgetWait;
import dev.memgate.recall.PoolBrowser.Shelf;
import dev.memgate.team.NameRules;
import dev.memgate.transfer.PoolExports;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Downloads of a pool's shared side, or of one's own private memories, as JSON Lines that an import takes. */
@RestController
@RequiredArgsConstructor
class ExportRoutes {

    private static final int PAGE = 50;

    record Flag(String member, String kind, String reason) {}

    record Line(
            @JsonUnwrapped MemoryReplies.Memory memory,
            boolean complete,
            boolean forgotten,
            List<MemoryReplies.Version> history,
            List<Flag> openFlags) {}

    private final ConsoleCalls calls;
    private final PoolRoutes pools;
    private final PoolExports exports;
    private final MemoryReplies replies;

    @GetMapping(name = "document.export", path = "/api/me/teams/{team}/export")
    @Allowed(TEAM_MEMBER)
    Mono<Void> own(ApiCall call) {
        return export(call, new Shelf.Own(null), "my-memories");
    }

    @GetMapping(name = "document.export", path = "/api/teams/{team}/pools/{pool}/export")
    @Allowed(TEAM_MEMBER)
    Mono<Void> shared(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> export(
                        call,
                        new Shelf.Shared(pool),
                        call.team().name() + "-" + pool.substring(pool.indexOf(':') + 1)));
    }

    /** A failure before the first line is an error reply, and a later one breaks the download. */
    private Mono<Void> export(ApiCall call, Shelf shelf, String name) {
        var last = new AtomicReference<String>();
        Flux<String> lines = stretch(call, shelf, last).repeat().takeUntil(String::isEmpty);
        return StreamedReplies.file(
                call, StreamedReplies.JSON_LINES, name.replaceAll("[^\\w.-]", "_") + ".jsonl", lines);
    }

    private Mono<String> stretch(ApiCall call, Shelf shelf, AtomicReference<String> last) {
        return lines(call, shelf, last, PAGE)
                .switchIfEmpty(lines(call, shelf, last, 1)
                        .repeat(PAGE - 1)
                        .takeUntil(String::isEmpty)
                        .collect(Collectors.joining()));
    }

    /** Each subscription reads on from the last document given, and moves that on. */
    private Mono<String> lines(ApiCall call, Shelf shelf, AtomicReference<String> last, int limit) {
        return Mono.defer(() -> calls.step(
                        call,
                        asMember ->
                                exports.page(asMember, shelf, last.get(), limit).singleOptional()))
                .retryWhen(BudgetWait.RETRY)
                .flatMap(step -> Mono.justOrEmpty(step.value()))
                .doOnNext(page ->
                        page.forEach(one -> last.set(one.entry().document().id())))
                .flatMap(page -> replies.exported(
                                page.stream().map(PoolExports.Exported::entry).toList())
                        .map(memories -> IntStream.range(0, page.size())
                                .mapToObj(
                                        i -> Json.MAPPER.writeValueAsString(line(memories.get(i), page.get(i))) + "\n")
                                .collect(Collectors.joining())));
    }

    private static Line line(MemoryReplies.Memory memory, PoolExports.Exported exported) {
        return new Line(
                memory,
                exported.complete(),
                exported.forgotten(),
                exported.history().stream().map(MemoryReplies.Version::of).toList(),
                exported.flags().stream()
                        .map(flag -> new Flag(flag.member(), NameRules.of(flag.kind()), flag.reason()))
                        .toList());
    }
}
