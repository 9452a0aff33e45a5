package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.AccessRules;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.pool.Subscription;
import dev.memgate.pool.Subscriptions;
import dev.memgate.report.CallTally;
import dev.memgate.report.PoolHealth;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A pool's health, and how pools are shared between teams. No text passes here. */
@RestController
@RequiredArgsConstructor
class PoolSharingRoutes {

    record StandingBudget(int notes, int bytes) {}

    record Health(
            @JsonUnwrapped PoolHealth.Counts counts,
            StandingBudget standingBudget,
            boolean company,
            List<PoolHealth.Day> days) {}

    /** One that is not agreed waits for the other team to publish its pool, and is not told whether that exists. */
    record Subscribed(String name, boolean agreed, boolean company, boolean unwritten) {}

    record SubscriptionList(List<Subscribed> subscriptions, List<String> onOffer) {}

    private final PoolRoutes pools;
    private final PoolHealth health;
    private final CallTally tally;
    private final Subscriptions subscriptions;

    @GetMapping(name = "pool.health", path = "/api/teams/{team}/pools/{pool}/health")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> health(ApiCall call) {
        UUID team = call.team().id();
        var budget = new StandingBudget(NoteVersions.MAX_STANDING_NOTES, NoteVersions.MAX_STANDING_BYTES);
        return tally.settle()
                .then(pools.label(call))
                .flatMap(pool -> Mono.zip(
                        health.counts(team, pool),
                        subscriptions.companyPools(team).hasElement(pool),
                        health.days(team, pool).collectList()))
                .flatMap(all -> call.reply(new Health(all.getT1(), budget, all.getT2(), all.getT3())));
    }

    @GetMapping(name = "subscription.list", path = "/api/teams/{team}/subscriptions")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> subscriptions(ApiCall call) {
        return subscriptions
                .of(call.team().id())
                .zipWith(subscriptions.unwritten(call.team().id()).collectList(), PoolSharingRoutes::describe)
                .zipWith(subscriptions.onOffer(call.team().id()).collectList(), SubscriptionList::new)
                .flatMap(call::reply);
    }

    private static List<Subscribed> describe(List<Subscription> all, List<String> unwritten) {
        Map<String, Subscribed> byName = new TreeMap<>();
        unwritten.forEach(name -> byName.put(name, new Subscribed(name, false, false, true)));
        for (Subscription one : all) {
            boolean agreed = AccessRules.isAgreed(one);
            byName.put(
                    one.name(),
                    new Subscribed(one.name(), agreed, one.company(), agreed && unwritten.contains(one.name())));
        }
        return List.copyOf(byName.values());
    }

    @PutMapping(name = "company-pool.add", path = "/api/teams/{team}/pools/{pool}/company")
    @Allowed(ADMIN)
    Mono<Void> subscribeAll(ApiCall call) {
        return setCompanyPool(call, true);
    }

    @DeleteMapping(name = "company-pool.remove", path = "/api/teams/{team}/pools/{pool}/company")
    @Allowed(ADMIN)
    Mono<Void> unsubscribeAll(ApiCall call) {
        return setCompanyPool(call, false);
    }

    private Mono<Void> setCompanyPool(ApiCall call, boolean company) {
        return pools.label(call)
                .flatMap(pool -> call.change(
                        subscriptions
                                .setCompanyPool(call.team().id(), pool, company)
                                .thenReturn(pool),
                        label -> AuditedChange.of().with("pool", label)))
                .then(call.noContent());
    }
}
