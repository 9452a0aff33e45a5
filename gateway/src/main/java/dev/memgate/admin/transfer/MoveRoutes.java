package dev.memgate.admin.transfer;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.JsonFields;
import dev.memgate.pool.PoolMoves;
import dev.memgate.store.UpstreamNames;
import dev.memgate.team.NameRules;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Moves pools off the local store. */
@RestController
@RequiredArgsConstructor
class MoveRoutes {

    private static final int MAX_LABEL_LENGTH = 600;

    record MoveReply(@JsonUnwrapped PoolMoves.Move move, String state) {}

    private final PoolMoves moves;
    private final UpstreamNames upstreams;

    @GetMapping(name = "move.list", path = "/api/teams/{team}/moves")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> moves(ApiCall call) {
        return PageRequest.reply(
                call, "moves", range -> moves.of(call.team().id(), range).map(MoveRoutes::view));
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
                        MoveRoutes::describe))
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

    private static MoveReply view(PoolMoves.Move move) {
        return new MoveReply(move, move.remaining() > move.failed() ? "moving" : move.failed() > 0 ? "failed" : "done");
    }
}
