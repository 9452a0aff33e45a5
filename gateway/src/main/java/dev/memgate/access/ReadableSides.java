package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.database.KnownAnswers;
import dev.memgate.identity.Caller;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.SideScope;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.StoreNames;
import dev.memgate.pool.Subscription;
import dev.memgate.pool.Subscriptions;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TagResolution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns what a call names into grants for the sides that its caller may read. Never another member's private side. */
@Component
@RequiredArgsConstructor
public class ReadableSides {

    /** The sides that a filter's scope picks, and the rest of that filter. */
    public record Selection(List<ReadGrant> grants, MetadataFilter filter) {

        public Selection withoutSubscribed() {
            return new Selection(
                    grants.stream().filter(grant -> !grant.isSubscribed()).toList(), filter);
        }
    }

    /** A pool's shared side or the caller's private one, with the namespaces that make it up. */
    private record Reach(TagResolution resolution, boolean shared, List<PoolSide> sides) {}

    private final Pools pools;
    private final Policies policies;
    private final Subscriptions subscriptions;
    private final TextGuard guard;

    /** Each side comes once, however many tags lead to it. Sides never written to are left out. */
    public Mono<Selection> select(Call call, List<String> tags, MetadataFilter filter) {
        SideScope.Split split = SideScope.split(guard.filter(call, filter));
        List<String> names = names(tags);
        return Mono.defer(() ->
                KnownAnswers.decide(known -> new Selection(grants(call, names, split.scope(), known), split.rest())));
    }

    /** As {@link #select}, and with the team's subscriptions if a tag is a project's. It begins at once. */
    public Mono<Selection> forRecall(Call call, List<String> tags, MetadataFilter filter) {
        SideScope.Split split = SideScope.split(guard.filter(call, filter));
        List<String> names = names(tags);
        return KnownAnswers.decide(known -> {
            List<ReadGrant> grants = grants(call, names, split.scope(), known);
            List<ReadGrant> others = subscribed(call, known);
            if (!others.isEmpty()
                    && split.scope() != SideScope.PERSONAL
                    && tags.stream().anyMatch(tag -> isOfProject(call, tag))) {
                others.forEach(grant -> call.audit().reached(grant.side()));
                grants.addAll(others);
            }
            return new Selection(grants, split.rest());
        });
    }

    /** The shared sides whose standing notes a session under the tag is given, whichever scope it asks for. */
    public Flux<ReadGrant> withStandingNotes(Call call, String tag) {
        Flux<ReadGrant> own = grant(
                call,
                pools.resolve(call.caller(), call.policy(), tag)
                        .map(resolutions -> resolutions.get(0).pool())
                        .filter(PoolName::isShared)
                        .flatMap(pool -> pools.sidesOf(call.caller().teamId(), pool, null))
                        .flatMapIterable(sides -> sides));
        return isOfProject(call, tag) ? own.concatWith(subscribed(call).flatMapIterable(all -> all)) : own;
    }

    private static boolean isOfProject(Call call, String tag) {
        TagKind kind = TagKind.of(tag);
        return kind == TagKind.REPOSITORY
                || kind == TagKind.PATH
                || (kind == TagKind.OTHER && call.policy().pinnedPool(tag) != null);
    }

    /** A teammate's review side, for an owner. */
    Mono<ReadGrant> forReview(Call call, long sideId) {
        return pools.find(sideId).flatMap(side -> Mono.justOrEmpty(ReadGrant.forReview(call, side)));
    }

    /** The pools of other teams that the caller's team recalls. */
    public Mono<List<ReadGrant>> subscribed(Call call) {
        return Mono.defer(() -> KnownAnswers.decide(known -> subscribed(call, known)));
    }

    /** All the sides under the tags. */
    public Mono<List<ReadGrant>> under(Call call, List<String> tags) {
        return select(call, tags, MetadataFilter.NONE).map(Selection::grants);
    }

    /** The side of something that was named by id. Empty both when there is none and when it is not the caller's. */
    public Mono<ReadGrant> byId(Call call, long sideId) {
        return grant(call, pools.find(sideId).flux())
                .switchIfEmpty(subscribed(call)
                        .flatMapIterable(all -> all)
                        .filter(grant -> grant.side().id() == sideId))
                .next()
                .doOnNext(grant -> call.audit().reached(grant.side()));
    }

    /** The shared side of the team's pool with this label. */
    public Mono<List<ReadGrant>> ofSharedPool(Call call, String label) {
        return grant(
                        call,
                        pools.sidesOf(call.caller().teamId(), PoolName.shared(label), null)
                                .flatMapIterable(sides -> sides))
                .collectList();
    }

    /** Every side that the caller may read, those of former pools included. */
    public Mono<List<ReadGrant>> all(Call call) {
        return grant(call, pools.ofMember(call.caller().teamId(), call.caller().memberId()))
                .collectList();
    }

    private Flux<ReadGrant> grant(Call call, Flux<PoolSide> sides) {
        return sides.filterWhen(pools::isInUse)
                .flatMapIterable(side -> ReadGrant.of(call, side, "").stream().toList());
    }

    private List<String> names(List<String> tags) {
        List<String> names = new ArrayList<>(tags);
        names.replaceAll(guard::name);
        return names;
    }

    /** The audit's draft keeps each pool once, so a decision that is made again notes nothing twice. */
    private List<ReadGrant> grants(Call call, List<String> tags, SideScope scope, KnownAnswers known) {
        Set<PoolSide> seen = new HashSet<>();
        List<ReadGrant> grants = new ArrayList<>();
        List<Reach> reaches = new ArrayList<>();
        for (String tag : tags) {
            reaches.addAll(inTeam(call, tag, scope, known));
            if (!call.caller().isAtHome()) {
                reaches.addAll(ownAtHome(call, tag, scope, known));
            }
        }
        for (Reach reach : reaches) {
            if (reach.sides().isEmpty()) {
                call.audit().resolved(reach.resolution(), reach.shared(), null);
            }
            for (PoolSide side : reach.sides()) {
                call.audit().resolved(reach.resolution(), reach.shared(), side);
                if (seen.add(side)) {
                    ReadGrant.of(call, side, reach.resolution().tag()).ifPresent(grants::add);
                }
            }
        }
        return grants;
    }

    /** The scope chooses between the sides of a shared pool. A private pool has one side, which is always read. */
    private List<Reach> inTeam(Call call, String tag, SideScope scope, KnownAnswers known) {
        Caller caller = call.caller();
        List<Reach> reaches = new ArrayList<>();
        for (TagResolution resolution : pools.resolve(caller, call.policy(), tag, known)) {
            PoolName pool = resolution.pool();
            if (pool.isShared() && scope != SideScope.PERSONAL) {
                reaches.add(reach(caller.teamId(), resolution, null, known));
                if (call.policy().reviews(pool.label())) {
                    var review =
                            new TagResolution(tag, resolution.rule(), PoolName.review(caller.memberId(), pool.label()));
                    Reach waiting = reach(caller.teamId(), review, caller.memberId(), known);
                    if (!waiting.sides().isEmpty()) {
                        reaches.add(waiting);
                    }
                }
            }
            if (!pool.isShared() || scope != SideScope.PROJECT) {
                reaches.add(reach(caller.teamId(), resolution, caller.memberId(), known));
            }
        }
        return reaches;
    }

    /** A call that has followed a repository still finds the person's preferences, and what they wrote before it followed. */
    private List<Reach> ownAtHome(Call call, String tag, SideScope scope, KnownAnswers known) {
        Caller caller = call.caller();
        boolean localOnly = call.policy().store().equals(StoreNames.LOCAL);
        return pools.resolve(caller, policies.of(caller.homeTeamId(), known).policy(), tag, known).stream()
                .filter(resolution -> !resolution.pool().isShared() || scope != SideScope.PROJECT)
                .map(resolution -> reach(caller.homeTeamId(), resolution, caller.memberId(), known))
                .filter(reach -> !reach.sides().isEmpty())
                .filter(reach -> reach.sides().stream().allMatch(side -> AccessRules.mayAsk(localOnly, side)))
                .toList();
    }

    /** One side of each pool, and so one upstream call: the namespaces that a pool has adopted are left out. */
    private List<ReadGrant> subscribed(Call call, KnownAnswers known) {
        List<ReadGrant> grants = new ArrayList<>();
        for (Subscription subscription : subscriptions.of(call.caller().teamId(), known)) {
            for (PoolSide side : pools.sidesOf(subscription.teamId(), subscription.poolName(), null, known)) {
                if (!side.isAdopted()) {
                    ReadGrant.of(call, side, subscription).ifPresent(grants::add);
                }
            }
        }
        return grants;
    }

    /** The member is null for the shared side. */
    private Reach reach(UUID teamId, TagResolution resolution, @Nullable UUID member, KnownAnswers known) {
        return new Reach(resolution, member == null, pools.sidesOf(teamId, resolution.pool(), member, known));
    }
}
