package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static java.util.Objects.requireNonNull;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.report.PoolSizes;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Pools by name and size. No text passes here. */
@RestController
@RequiredArgsConstructor
class PoolRoutes {

    private final PoolSizes sizes;
    private final Policies policies;

    @GetMapping(name = "pool.list", path = "/api/teams/{team}/pools")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> list(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query(), "q");
        String text = PageRequest.text(call.query());
        return paging.page("pools", sized(call, policy -> sizes.labels(call.team(), policy, text, paging.range())))
                .flatMap(call::reply);
    }

    @GetMapping(name = "pool.get", path = "/api/teams/{team}/pools/{pool}")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> get(ApiCall call) {
        return sized(call, policy -> label(call, policy).flux()).single().flatMap(call::reply);
    }

    @GetMapping(name = "pool.list", path = "/api/me/teams/{team}/pools")
    @Allowed(TEAM_MEMBER)
    Mono<Void> own(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        UUID self = requireNonNull(call.requester().person()).id();
        return paging.page("pools", sizes.ofMember(call.team(), self, paging.range()))
                .flatMap(call::reply);
    }

    /** The label of the shared pool that the path names, or a 404. */
    Mono<String> label(ApiCall call) {
        return policies.stored(call.team().id()).flatMap(stored -> label(call, stored.policy()));
    }

    private Mono<String> label(ApiCall call, Policy policy) {
        return sizes.label(call.team(), policy, call.path("pool")).switchIfEmpty(Mono.error(ApiCall.notFound("pool")));
    }

    private Flux<PoolSizes.SizedPool> sized(ApiCall call, Function<Policy, Flux<String>> labels) {
        return policies.stored(call.team().id())
                .map(TeamPolicy::policy)
                .flatMapMany(policy -> labels.apply(policy)
                        .collectList()
                        .flatMapMany(page -> sizes.ofShared(call.team(), policy, page)));
    }
}
