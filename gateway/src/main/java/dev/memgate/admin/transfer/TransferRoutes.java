package dev.memgate.admin.transfer;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.PageRequest;
import dev.memgate.call.CallResult;
import dev.memgate.http.HttpReplies;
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

/** Brings a file of memories into a pool, and moves pools off the local store. */
@RestController
@RequiredArgsConstructor
class TransferRoutes {

    private static final int LINES_PER_COMMIT = 100;
    private static final int MAX_LABEL_LENGTH = 600;

    private static final String STOPPED = "The import stopped, and can be sent again: no line is stored twice. ";

    record Imported(int imported, List<PoolImports.Refusal> refused) {}

    record MoveReply(@JsonUnwrapped PoolMoves.Move move, String state) {}

    private final ConsoleCalls calls;
    private final PoolImports imports;
    private final PoolMoves moves;
    private final UpstreamNames upstreams;

    @PostMapping(name = "document.import", path = "/api/teams/{team}/import")
    @Allowed(TEAM_MEMBER)
    Mono<Void> importFile(ApiCall call) {
        String tag =
                call.query().only("tag").text("tag", TagKind.MAX_TAG_LENGTH).strip();
        return call.body(ImportFile.MAX_BYTES, bytes -> ImportFile.read(bytes, tag))
                .flatMap(file -> store(call, file));
    }

    private Mono<Void> store(ApiCall call, ImportFile file) {
        return Flux.fromIterable(file.lines())
                .buffer(LINES_PER_COMMIT)
                .concatMap(lines -> calls.step(call, asMember -> imports.add(asMember, lines)))
                .flatMapIterable(CallResult::value)
                .collectList()
                .flatMap(refused -> call.reply(outcome(file, refused)))
                // The call path has recorded the refusal.
                .onErrorResume(
                        Problem.class,
                        problem -> HttpReplies.problem(
                                call.exchange(), Problem.of(problem.error(), STOPPED + problem.message())));
    }

    @GetMapping(name = "move.list", path = "/api/teams/{team}/moves")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> moves(ApiCall call) {
        return PageRequest.reply(
                call, "moves", range -> moves.of(call.team().id(), range).map(TransferRoutes::view));
    }

    @PostMapping(name = "move.start", path = "/api/teams/{team}/moves")
    @Allowed(ADMIN)
    Mono<Void> move(ApiCall call) {
        String by = call.requester().actor(call.team()).member();
        return call.body()
                .map(body -> body.only("pool", "upstream"))
                .map(body -> moves.start(
                        call.team().id(), label(body), upstreams.chosen(body.optionalText("upstream", 100)), by))
                .flatMap(start -> call.change(
                        start.switchIfEmpty(Mono.error(ApiCall.notFound("pool on the local store"))),
                        TransferRoutes::describe))
                .flatMap(move -> call.reply(view(move)));
    }

    private static AuditedChange describe(PoolMoves.Move move) {
        return AuditedChange.of(move.id())
                .with("pool", requireNonNullElse(move.pool(), "all"))
                .with("upstream", move.upstream());
    }

    /** A blank one is refused, so that a slip does not mean all pools. Pinned names ignore case, and tags do not. */
    private static @Nullable String label(JsonFields body) {
        if (!body.has("pool")) {
            return null;
        }
        String label = body.text("pool", MAX_LABEL_LENGTH).strip();
        return NameRules.fold(label).startsWith("shared:") ? NameRules.fold(label) : label;
    }

    private static Imported outcome(ImportFile file, List<PoolImports.Refusal> byGuards) {
        List<PoolImports.Refusal> refused = Stream.concat(file.refusals().stream(), byGuards.stream())
                .sorted(Comparator.comparingInt(PoolImports.Refusal::line))
                .toList();
        return new Imported(file.lines().size() - byGuards.size(), refused);
    }

    private static MoveReply view(PoolMoves.Move move) {
        return new MoveReply(move, move.remaining() > move.failed() ? "moving" : move.failed() > 0 ? "failed" : "done");
    }
}
