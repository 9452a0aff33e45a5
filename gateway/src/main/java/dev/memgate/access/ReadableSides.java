package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.database.CachedLookups;
import dev.memgate.identity.Caller;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.SideScope;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.StoreNames;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TagResolution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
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
    private final SubscribedSides subscribed;
    private final TextGuard guard;

    /** Each side comes once, however many tags lead to it. Sides never written to are left out. */
    public Mono<Selection> select(Call call, List<String> tags, MetadataFilter filter) {
        SideScope.Split split = SideScope.split(guard.filter(call, filter));
        List<Mono<List<Reach>>> byTag = new ArrayList<>();
        for (String tag : tags) {
            byTag.add(reach(call, guard.name(tag), split.scope()));
            if (!call.caller().isAtHome()) {
                byTag.add(ownAtHome(call, guard.name(tag), split.scope()));
            }
        }
        return CachedLookups.joined(byTag).map(reaches -> {
            Set<PoolSide> seen = new HashSet<>();
            List<ReadGrant> grants = new ArrayList<>();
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
            return new Selection(grants, split.rest());
        });
    }

    /** As {@link #select}, and with the team's subscriptions if a tag is a project's. */
    public Mono<Selection> forRecall(Call call, List<String> tags, MetadataFilter filter) {
        Mono<Selection> own = select(call, tags, filter);
        if (SideScope.split(filter).scope() == SideScope.PERSONAL
                || tags.stream().noneMatch(tag -> isOfProject(call, tag))) {
            return own;
        }
        return own.zipWhen(found -> subscribed.all(call), (found, others) -> {
            others.forEach(grant -> call.audit().reached(grant.side()));
            return others.isEmpty()
                    ? found
                    : new Selection(
                            Stream.concat(found.grants().stream(), others.stream())
                                    .toList(),
                            found.filter());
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
        return isOfProject(call, tag) ? own.concatWith(subscribed.all(call).flatMapIterable(all -> all)) : own;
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
        return subscribed.all(call);
    }

    /** All the sides under the tags. */
    public Mono<List<ReadGrant>> under(Call call, List<String> tags) {
        return select(call, tags, MetadataFilter.NONE).map(Selection::grants);
    }

    /** The side of something that was named by id. Empty both when there is none and when it is not the caller's. */
    public Mono<ReadGrant> byId(Call call, long sideId) {
        return grant(call, pools.find(sideId).flux())
                .switchIfEmpty(subscribed
                        .all(call)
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

    /** The scope chooses between the sides of a shared pool. A private pool has one side, which is always read. */
    private Mono<List<Reach>> reach(Call call, String tag, SideScope scope) {
        return pools.resolve(call.caller(), call.policy(), tag).flatMap(resolutions -> {
            List<Mono<List<Reach>>> reaches = new ArrayList<>();
            for (TagResolution resolution : resolutions) {
                boolean twoSided = resolution.pool().isShared();
                if (twoSided && scope != SideScope.PERSONAL) {
                    reaches.add(reach(call.caller().teamId(), resolution, null));
                    if (call.policy().reviews(resolution.pool().label())) {
                        reaches.add(inReview(call.caller(), resolution));
                    }
                }
                if (!twoSided || scope != SideScope.PROJECT) {
                    reaches.add(reach(
                            call.caller().teamId(), resolution, call.caller().memberId()));
                }
            }
            return CachedLookups.joined(reaches);
        });
    }

    /** A call that has followed a repository still finds the person's preferences, and what they wrote before it followed. */
    private Mono<List<Reach>> ownAtHome(Call call, String tag, SideScope scope) {
        Caller caller = call.caller();
        boolean localOnly = call.policy().store().equals(StoreNames.LOCAL);
        return policies.of(caller.homeTeamId())
                .flatMap(home -> pools.resolve(caller, home.policy(), tag))
                .flatMapIterable(resolutions -> resolutions)
                .filter(resolution -> !resolution.pool().isShared() || scope != SideScope.PROJECT)
                .concatMap(resolution -> reach(caller.homeTeamId(), resolution, caller.memberId()))
                .flatMapIterable(reaches -> reaches)
                .filter(reach -> !reach.sides().isEmpty())
                .filter(reach -> reach.sides().stream().allMatch(side -> AccessRules.mayAsk(localOnly, side)))
                .collectList();
    }

    private Mono<List<Reach>> inReview(Caller caller, TagResolution shared) {
        var review = new TagResolution(
                shared.tag(),
                shared.rule(),
                PoolName.review(caller.memberId(), shared.pool().label()));
        return reach(caller.teamId(), review, caller.memberId())
                .map(reaches -> reaches.get(0).sides().isEmpty() ? List.of() : reaches);
    }

    /** The member is null for the shared side. */
    private Mono<List<Reach>> reach(UUID teamId, TagResolution resolution, @Nullable UUID member) {
        return pools.sidesOf(teamId, resolution.pool(), member)
                .map(sides -> List.of(new Reach(resolution, member == null, sides)));
    }
}
