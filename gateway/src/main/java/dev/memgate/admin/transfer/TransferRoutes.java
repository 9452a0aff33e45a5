package dev.memgate.admin.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.RouteAudience;
import dev.memgate.call.CallResult;
import dev.memgate.http.HttpReplies;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolMoves;
import dev.memgate.pool.TagKind;
import dev.memgate.store.UpstreamNames;
import dev.memgate.team.NameRules;
import dev.memgate.transfer.PoolImports;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Brings a file of memories into a pool, and moves pools off the local store. */
@RestController
@RequiredArgsConstructor
class TransferRoutes {

    private static final int LINES_PER_COMMIT = 100;
    private static final int MAX_LABEL_LENGTH = 600;

    private final ConsoleCalls calls;
    private final PoolImports imports;
    private final PoolMoves moves;
    private final UpstreamNames upstreams;

    @PostMapping("/api/teams/{team}/import")
    @Allowed(to = RouteAudience.TEAM_MEMBER, action = "document.import")
    Mono<Void> importFile(ApiCall call) {
        String tag =
                call.query().only("tag").text("tag", TagKind.MAX_TAG_LENGTH).strip();
        return call.body(ImportFile.MAX_BYTES, bytes -> ImportFile.read(bytes, tag))
                .flatMap(file -> Flux.fromIterable(file.lines())
                        .buffer(LINES_PER_COMMIT)
                        .concatMap(lines -> calls.step(call, inPipeline -> imports.add(inPipeline, lines)))
                        .flatMapIterable(CallResult::value)
                        .collectList()
                        .flatMap(refused -> call.reply(outcome(file, refused)))
                        // The pipeline has recorded the refusal.
                        .onErrorResume(
                                Problem.class,
                                problem -> HttpReplies.problem(
                                        call.exchange(),
                                        Problem.of(
                                                problem.error(),
                                                "The import stopped, and can be sent again: no line is stored twice. "
                                                        + problem.message()))));
    }

    @GetMapping("/api/teams/{team}/moves")
    @Allowed(
            to = {RouteAudience.ADMIN, RouteAudience.AUDITOR, RouteAudience.TEAM_OWNER},
            action = "move.list")
    Mono<Void> moves(ApiCall call) {
        return call.replyList("moves", moves.of(call.team().id()).map(TransferRoutes::view));
    }

    @PostMapping("/api/teams/{team}/moves")
    @Allowed(to = RouteAudience.ADMIN, action = "move.start")
    Mono<Void> move(ApiCall call) {
        String by = call.requester().actor(call.team()).member();
        return call.body()
                .map(body -> body.only("pool", "upstream"))
                .flatMap(body -> call.change(
                        moves.start(
                                        call.team().id(),
                                        label(body),
                                        upstreams.chosen(body.optionalText("upstream", 100)),
                                        by)
                                .switchIfEmpty(Mono.error(ApiCall.notFound("pool on the local store"))),
                        move -> AuditedChange.of(move.id())
                                .with("pool", requireNonNullElse(move.pool(), "all"))
                                .with("upstream", move.upstream())))
                .flatMap(move -> call.reply(view(move)));
    }

    /** A blank one is refused, so that a slip does not mean all pools. Pinned names ignore case, and tags do not. */
    private static @Nullable String label(JsonFields body) {
        if (!body.has("pool")) {
            return null;
        }
        String label = body.text("pool", MAX_LABEL_LENGTH).strip();
        return NameRules.fold(label).startsWith("shared:") ? NameRules.fold(label) : label;
    }

    private static ObjectNode outcome(ImportFile file, List<PoolImports.Refusal> byGuards) {
        List<PoolImports.Refusal> refused = Stream.concat(file.refusals().stream(), byGuards.stream())
                .sorted(Comparator.comparingInt(PoolImports.Refusal::line))
                .toList();
        return Json.object()
                .put("imported", file.lines().size() - byGuards.size())
                .set("refused", Json.MAPPER.valueToTree(refused));
    }

    private static ObjectNode view(PoolMoves.Move move) {
        String state = move.remaining() > move.failed() ? "moving" : move.failed() > 0 ? "failed" : "done";
        return Json.MAPPER.<ObjectNode>valueToTree(move).put("state", state);
    }
}
