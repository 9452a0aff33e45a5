package dev.memgate.pool;

import dev.memgate.identity.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds pools and their sides. It checks no rights: to hold a side is not to be allowed to read or change it. */
@Component
@RequiredArgsConstructor
public class Pools {

    private final SideTable sides;
    private final AdoptionTable adoptions;
    private final TagLinks links;
    private final StoreNames stores;

    /** The pools that a tag leads this caller to. Writes go to the first, and reads cover them all. */
    public Mono<List<TagResolution>> resolve(Caller caller, Policy policy, String tag) {
        return (TagKind.of(tag) == TagKind.PATH ? links.of(caller) : Mono.just(Map.<String, String>of()))
                .map(linked -> TagResolution.forReading(caller.memberId(), policy, tag, linked.get(tag)));
    }

    /**
     * The pool's own side if it has been written to, then the namespaces that it has adopted there.
     *
     * @param member whose private side, or null for the shared one
     */
    public Mono<List<PoolSide>> sidesOf(UUID teamId, PoolName pool, @Nullable UUID member) {
        var address = new SideTable.Address(teamId, pool, member);
        return sides.find(address)
                .singleOptional()
                .flatMap(own -> adoptions.activeAt(address).map(adopted -> {
                    List<PoolSide> all = new ArrayList<>();
                    own.ifPresent(all::add);
                    adopted.forEach(adoption -> all.add(adoption.side()));
                    return all;
                }));
    }

    /** Those of the repository tags whose own pools have a shared side, or a private one of the caller's. */
    public Mono<List<String>> writtenTo(Caller caller, List<String> repositoryTags) {
        return Flux.fromIterable(repositoryTags)
                .filterWhen(tag -> Flux.concat(
                                sidesOf(caller.teamId(), PoolName.repository(tag), null),
                                sidesOf(caller.teamId(), PoolName.repository(tag), caller.memberId()))
                        .any(found -> !found.isEmpty()))
                .collectList();
    }

    /** The pool's shared side or the caller's private one, which is made if this is its first write. */
    public Mono<PoolSide> findOrMake(Caller caller, Policy policy, PoolName pool, boolean shared) {
        var address = new SideTable.Address(caller.teamId(), pool, shared ? null : caller.memberId());
        return sides.findOrMake(address, caller.teamName(), stores.forNewPool(policy.store()));
    }

    /** It is in the local store, so that waiting text reaches no upstream, and its author's recall costs no call more. */
    public Mono<PoolSide> findOrMakeReview(Caller caller, String sharedLabel) {
        var address = new SideTable.Address(
                caller.teamId(), PoolName.review(caller.memberId(), sharedLabel), caller.memberId());
        return sides.findOrMake(address, caller.teamName(), StoreNames.LOCAL);
    }

    public Mono<PoolSide> find(long sideId) {
        return sides.find(sideId);
    }

    /** The team's shared sides and this member's private ones, those of former pools included. */
    public Flux<PoolSide> ofMember(UUID teamId, UUID memberId) {
        return sides.openTo(teamId, memberId);
    }

    /** The team's shared sides, and all its members' private ones. */
    public Flux<PoolSide> ofTeam(UUID teamId) {
        return sides.ofTeam(teamId);
    }

    /** False for an adopted side whose adoption has been suspended or undone. */
    public Mono<Boolean> isInUse(PoolSide side) {
        return side.isAdopted() ? adoptions.active(side).hasElement() : Mono.just(true);
    }
}
