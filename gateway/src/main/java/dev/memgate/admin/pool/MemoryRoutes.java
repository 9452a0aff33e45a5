package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.PageRequest;
import dev.memgate.admin.StreamedReplies;
import dev.memgate.call.CallResult;
import dev.memgate.edit.DocumentDeletions;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.recall.PoolBrowser;
import dev.memgate.recall.PoolBrowser.Shelf;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;
import tools.jackson.databind.node.ObjectNode;

/** Memory text, for the people in a team: its shared sides, and each person's own private ones. */
@RestController
@RequiredArgsConstructor
class MemoryRoutes {

    private static final int MAX_NOTE_LENGTH = 20_000;
    private static final int MAX_QUERY_LENGTH = 4000;
    private static final int MAX_LABEL_LENGTH = 600;
    private static final int EXPORT_PAGE = 50;

    /** An export can spend the upstream's budget, which is by the minute. */
    private static final Retry WAIT_FOR_BUDGET = Retry.fixedDelay(15, Duration.ofSeconds(5))
            .filter(failure ->
                    failure instanceof Problem problem && problem.error().status() == 429)
            .onRetryExhaustedThrow((spec, last) -> last.failure());

    private final ConsoleCalls calls;
    private final PoolBrowser browsing;
    private final DocumentDeletions deletions;
    private final MemoryReplies views;
    private final PoolRoutes pools;

    @GetMapping("/api/teams/{team}/pools/{pool}/memories")
    @Allowed(to = TEAM_MEMBER, action = "document.list")
    Mono<Void> listShared(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        return pools.label(call).flatMap(pool -> list(call, new Shelf.Shared(pool), paging));
    }

    @GetMapping("/api/me/teams/{team}/memories")
    @Allowed(to = TEAM_MEMBER, action = "document.list")
    Mono<Void> listOwn(ApiCall call) {
        return list(call, own(call.query()), PageRequest.of(call.query(), "pool"));
    }

    /** A search is a POST, which keeps its query out of addresses and so out of proxies' logs. */
    @PostMapping("/api/teams/{team}/pools/{pool}/search")
    @Allowed(to = TEAM_MEMBER, action = "memory.search")
    Mono<Void> searchShared(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> call.body().flatMap(body -> search(call, new Shelf.Shared(pool), body.only("query"))));
    }

    @PostMapping("/api/me/teams/{team}/search")
    @Allowed(to = TEAM_MEMBER, action = "memory.search")
    Mono<Void> searchOwn(ApiCall call) {
        return call.body().flatMap(body -> search(call, own(body), body.only("query", "pool")));
    }

    @PostMapping("/api/teams/{team}/pools/{pool}/memories")
    @Allowed(to = TEAM_MEMBER, action = "document.add")
    Mono<Void> add(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> call.body()
                        .map(body -> body.only("text").text("text", MAX_NOTE_LENGTH))
                        .flatMap(text -> calls.change(
                                call,
                                inPipeline -> browsing.add(inPipeline, pool, text),
                                added -> call.reply(Json.object()
                                        .put("id", added.value().documentId())
                                        .set(
                                                "removals",
                                                Json.MAPPER.valueToTree(
                                                        added.value().removals()))))));
    }

    @GetMapping("/api/teams/{team}/memories/{id}")
    @Allowed(to = TEAM_MEMBER, action = "document.get")
    Mono<Void> get(ApiCall call) {
        return calls.read(
                call,
                inPipeline -> browsing.get(inPipeline, id(call)),
                found -> views.whole(List.of(found.value()))
                        .flatMap(memory -> reply(call, found, Json.object().set("memory", memory.get(0)))));
    }

    @DeleteMapping("/api/teams/{team}/memories/{id}")
    @Allowed(to = TEAM_MEMBER, action = "document.delete")
    Mono<Void> delete(ApiCall call) {
        return calls.change(
                call,
                inPipeline -> deletions
                        .byId(inPipeline, null, List.of(id(call)))
                        .map(removals -> removals.get(0).orThrow()),
                deleted -> call.noContent());
    }

    @GetMapping("/api/me/teams/{team}/export")
    @Allowed(to = TEAM_MEMBER, action = "document.export")
    Mono<Void> exportOwn(ApiCall call) {
        return export(call, new Shelf.Own(null), "my-memories.jsonl");
    }

    @GetMapping("/api/teams/{team}/pools/{pool}/export")
    @Allowed(to = TEAM_MEMBER, action = "document.export")
    Mono<Void> exportShared(ApiCall call) {
        return pools.label(call).flatMap(pool -> export(call, new Shelf.Shared(pool), "pool.jsonl"));
    }

    private Mono<Void> export(ApiCall call, Shelf shelf, String fileName) {
        var offset = new AtomicInteger();
        Flux<String> lines = Mono.defer(() ->
                        calls.step(call, inPipeline -> browsing.export(inPipeline, shelf, offset.get(), EXPORT_PAGE)))
                .retryWhen(WAIT_FOR_BUDGET)
                .doOnNext(page -> offset.addAndGet(EXPORT_PAGE))
                .flatMap(page -> views.whole(page.value().items())
                        .map(memories -> memories.stream()
                                .map(memory -> memory.put("complete", !page.partial()) + "\n")
                                .collect(Collectors.joining())))
                .repeat()
                .takeUntil(String::isEmpty);
        return StreamedReplies.file(call, StreamedReplies.JSON_LINES, fileName, lines);
    }

    private Mono<Void> list(ApiCall call, Shelf shelf, PageRequest paging) {
        return calls.read(
                call, inPipeline -> browsing.list(inPipeline, shelf, paging.offset(), paging.limit()), found -> {
                    long total = found.value().total();
                    return views.listed(found.value().items())
                            .map(memories ->
                                    paging.page("memories", memories, paging.offset() + paging.limit() < total))
                            .flatMap(page -> reply(call, found, page.put("total", total)));
                });
    }

    private Mono<Void> search(ApiCall call, Shelf shelf, JsonFields body) {
        String query = body.text("query", MAX_QUERY_LENGTH);
        return calls.read(
                call,
                inPipeline -> browsing.search(inPipeline, shelf, query),
                found -> views.hits(found.value())
                        .flatMap(hits -> reply(
                                call,
                                found,
                                Json.object().set("hits", Json.array().addAll(hits)))));
    }

    private static Shelf own(JsonFields fields) {
        return new Shelf.Own(fields.optionalText("pool", MAX_LABEL_LENGTH));
    }

    private static String id(ApiCall call) {
        return InputText.repair(call.path("id"));
    }

    private static Mono<Void> reply(ApiCall call, CallResult<?> answer, ObjectNode body) {
        return call.reply(body.put("partial", answer.partial()).put("stale", answer.stale()));
    }
}
