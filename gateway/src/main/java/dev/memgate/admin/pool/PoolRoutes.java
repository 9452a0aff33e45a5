package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static java.util.Objects.requireNonNull;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.Json;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.report.PoolSizes;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import java.util.Comparator;
import java.util.UUID;
import java.util.function.UnaryOperator;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Pools by name and size. No text passes here. */
@RestController
@RequiredArgsConstructor
class PoolRoutes {

    private final PoolSizes sizes;
    private final Policies policies;

    @GetMapping("/api/teams/{team}/pools")
    @Allowed(
            to = {ADMIN, AUDITOR, TEAM_MEMBER},
            action = "pool.list")
    Mono<Void> list(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query(), "q");
        String text = PageRequest.text(call.query());
        return paging.page(
                        "pools",
                        views(
                                call.team(),
                                labels -> paging.within(labels.filter(
                                        label -> NameRules.fold(label).contains(text)))))
                .flatMap(call::reply);
    }

    @GetMapping("/api/teams/{team}/pools/{pool}")
    @Allowed(
            to = {ADMIN, AUDITOR, TEAM_MEMBER},
            action = "pool.get")
    Mono<Void> get(ApiCall call) {
        return label(call)
                .flatMap(label -> views(call.team(), labels -> Flux.just(label)).single())
                .flatMap(call::reply);
    }

    @GetMapping("/api/me/teams/{team}/pools")
    @Allowed(to = TEAM_MEMBER, action = "pool.list")
    Mono<Void> own(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        UUID self = requireNonNull(call.requester().person()).id();
        return paging.page("pools", sizes.ofMember(call.team(), self, paging.offset(), paging.wanted()))
                .flatMap(call::reply);
    }

    /** The label of the shared pool that the path names, or a 404. */
    Mono<String> label(ApiCall call) {
        String given = call.path("pool");
        return policies.stored(call.team().id())
                .flatMap(policy -> labels(call.team(), policy.policy())
                        .filter(label -> label.equals(given) || label.equals(NameRules.fold(given)))
                        .next())
                .switchIfEmpty(Mono.error(ApiCall.notFound("pool")));
    }

    /** Pinned pools come before those of repositories, which are many. */
    private Flux<String> labels(Team team, Policy policy) {
        return sizes.labels(team)
                .concatWith(Flux.fromIterable(SharedPool.namedBy(policy)))
                .distinct()
                .sort(Comparator.comparing((String label) -> !label.startsWith("shared:"))
                        .thenComparing(Comparator.naturalOrder()));
    }

    private Flux<ObjectNode> views(Team team, UnaryOperator<Flux<String>> choice) {
        return policies.stored(team.id())
                .map(TeamPolicy::policy)
                .flatMapMany(policy -> choice.apply(labels(team, policy))
                        .collectList()
                        .flatMapMany(labels -> sizes.ofShared(team, labels)
                                .flatMapMany(found -> Flux.fromIterable(labels)
                                        .map(label -> view(
                                                SharedPool.of(policy, label),
                                                found.getOrDefault(label, PoolSizes.Size.UNWRITTEN))))));
    }

    private static ObjectNode view(SharedPool pool, PoolSizes.Size size) {
        return Json.MAPPER.<ObjectNode>valueToTree(pool).setAll(Json.MAPPER.<ObjectNode>valueToTree(size));
    }
}
