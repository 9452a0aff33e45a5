package dev.memgate.pool;

import dev.memgate.database.KnownAnswers;
import dev.memgate.identity.Caller;
import java.util.ArrayList;
import java.util.List;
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
    public List<TagResolution> resolve(Caller caller, Policy policy, String tag, KnownAnswers known) {
        String link = TagKind.of(tag) == TagKind.PATH ? links.of(caller, known).get(tag) : null;
        return TagResolution.forReading(caller.memberId(), policy, tag, link);
    }

    public Mono<List<TagResolution>> resolve(Caller caller, Policy policy, String tag) {
        return Mono.defer(() -> KnownAnswers.decide(known -> resolve(caller, policy, tag, known)));
    }

    /**
     * The pool's own side if it has been written to, then the namespaces that it has adopted there.
     *
     * @param member whose private side, or null for the shared one
     */
    public List<PoolSide> sidesOf(UUID teamId, PoolName pool, @Nullable UUID member, KnownAnswers known) {
        var address = new SideTable.Address(teamId, pool, member);
        List<PoolSide> all = new ArrayList<>();
        sides.find(address, known).ifPresent(all::add);
        adoptions.activeAt(address, known).forEach(adoption -> all.add(adoption.side()));
        return all;
    }

    public Mono<List<PoolSide>> sidesOf(UUID teamId, PoolName pool, @Nullable UUID member) {
        return Mono.defer(() -> KnownAnswers.decide(known -> sidesOf(teamId, pool, member, known)));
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
