package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.PageRequest;
import dev.memgate.call.Call;
import dev.memgate.call.CallResult;
import dev.memgate.edit.DocumentDeletions;
import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Page;
import dev.memgate.recall.PoolBrowser;
import dev.memgate.recall.PoolBrowser.Shelf;
import dev.memgate.report.PoolHealth;
import java.util.List;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Memory text, for the people in a team: its shared sides, and each person's own private ones. */
@RestController
@RequiredArgsConstructor
class MemoryRoutes {

    private static final int MAX_QUERY_LENGTH = 4000;
    private static final int MAX_LABEL_LENGTH = 600;

    record Found(MemoryReplies.Memory memory) {}

    record Listed(
            List<MemoryReplies.Memory> memories, @Nullable String next, long total) {}

    record Hits(List<MemoryReplies.Hit> hits, int unsearchedPools) {}

    record Answered(@JsonUnwrapped Object body, boolean partial, boolean stale) {}

    private final ConsoleCalls calls;
    private final PoolBrowser browser;

    private final DocumentDeletions deletions;
    private final MemoryReplies replies;
    private final PoolRoutes pools;

    @GetMapping(name = "document.list", path = "/api/teams/{team}/pools/{pool}/memories")
    @Allowed(TEAM_MEMBER)
    Mono<Void> listShared(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query(), "view");
        PoolHealth.View view = call.query().has("view") ? call.query().choice("view", PoolHealth.View.STANDING) : null;
        return pools.label(call)
                .flatMap(pool -> list(
                        call,
                        paging,
                        asMember -> view == null
                                ? browser.list(asMember, new Shelf.Shared(pool), paging.offset(), paging.limit())
                                : browser.list(asMember, pool, view, paging.offset(), paging.limit())));
    }

    @GetMapping(name = "document.list", path = "/api/me/teams/{team}/memories")
    @Allowed(TEAM_MEMBER)
    Mono<Void> listOwn(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query(), "pool");
        Shelf shelf = own(call.query());
        return list(call, paging, asMember -> browser.list(asMember, shelf, paging.offset(), paging.limit()));
    }

    /** A search is a POST, which keeps its query out of addresses and so out of proxies' logs. */
    @PostMapping(name = "memory.search", path = "/api/teams/{team}/pools/{pool}/search")
    @Allowed(TEAM_MEMBER)
    Mono<Void> searchShared(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> call.body().flatMap(body -> search(call, new Shelf.Shared(pool), body.only("query"))));
    }

    @PostMapping(name = "memory.search", path = "/api/me/teams/{team}/search")
    @Allowed(TEAM_MEMBER)
    Mono<Void> searchOwn(ApiCall call) {
        return call.body().flatMap(body -> search(call, own(body), body.only("query", "pool")));
    }

    @GetMapping(name = "document.get", path = "/api/teams/{team}/memories/{id}")
    @Allowed(TEAM_MEMBER)
    Mono<Void> get(ApiCall call) {
        return calls.read(
                call,
                asMember -> browser.get(asMember, id(call)),
                found -> replies.whole(List.of(found.value()))
                        .flatMap(memory -> reply(call, found, new Found(memory.get(0)))));
    }

    @DeleteMapping(name = "document.delete", path = "/api/teams/{team}/memories/{id}")
    @Allowed(TEAM_MEMBER)
    Mono<Void> delete(ApiCall call) {
        return calls.change(
                call,
                asMember -> deletions
                        .byId(asMember, null, List.of(id(call)))
                        .map(removals -> removals.get(0).orThrow()),
                deleted -> call.noContent());
    }

    private Mono<Void> list(ApiCall call, PageRequest paging, Function<Call, Mono<Page<PoolBrowser.Entry>>> page) {
        return calls.read(call, page, found -> {
            long total = found.value().total();
            int next = paging.offset() + paging.limit();
            return replies.listed(found.value().items())
                    .flatMap(memories -> reply(
                            call, found, new Listed(memories, next < total ? Integer.toString(next) : null, total)));
        });
    }

    private Mono<Void> search(ApiCall call, Shelf shelf, JsonFields body) {
        String query = body.text("query", MAX_QUERY_LENGTH);
        return calls.read(
                call,
                asMember -> browser.search(asMember, shelf, query),
                found -> reply(
                        call,
                        found,
                        new Hits(
                                found.value().matches().stream()
                                        .map(MemoryReplies.Hit::of)
                                        .toList(),
                                found.value().unsearched())));
    }

    private static Shelf own(JsonFields fields) {
        return new Shelf.Own(fields.optionalText("pool", MAX_LABEL_LENGTH));
    }

    private static String id(ApiCall call) {
        return InputText.repair(call.path("id"));
    }

    private static Mono<Void> reply(ApiCall call, CallResult<?> answer, Object body) {
        return call.reply(new Answered(body, answer.partial(), answer.stale()));
    }
}
