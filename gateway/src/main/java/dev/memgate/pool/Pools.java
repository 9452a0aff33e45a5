package dev.memgate.pool;

import dev.memgate.database.CachedLookups;
import dev.memgate.identity.Caller;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SideScope;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.team.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Decides what a caller may read and change. Every {@link PoolSide} that a call uses comes from here. */
@Component
@RequiredArgsConstructor
public class Pools {

    /** One side that a read covers. It is null when nothing has been written there. */
    public record Reach(
            TagResolution resolution,
            boolean shared,
            @Nullable PoolSide side) {}

    /** Where a write goes. */
    public record Placement(TagResolution resolution, WriteGrant grant) {}

    private final SideTable sides;
    private final AdoptionTable adoptions;
    private final TagLinks links;
    private final StoreNames stores;

    /** The scope chooses between the sides of a shared pool. A private pool has one side, which is always read. */
    public Mono<List<Reach>> forReading(Caller caller, Policy policy, String tag, SideScope scope) {
        return linksFor(caller, tag).flatMap(linked -> {
            List<Mono<List<Reach>>> reaches = new ArrayList<>();
            for (TagResolution resolution : TagResolution.forReading(caller.memberId(), policy, tag, linked.get(tag))) {
                boolean twoSided = resolution.pool().isShared();
                if (twoSided && scope != SideScope.PERSONAL) {
                    reaches.add(reach(caller, resolution, true));
                }
                if (!twoSided || scope != SideScope.PROJECT) {
                    reaches.add(reach(caller, resolution, false));
                }
            }
            return CachedLookups.joined(reaches);
        });
    }

    /** Makes the side if this is its first write. */
    public Mono<Placement> forWriting(Caller caller, Policy policy, WriteDraft draft) {
        return linksFor(caller, draft.tag()).flatMap(linked -> {
            TagResolution resolution =
                    TagResolution.of(caller.memberId(), policy, draft.tag(), linked.get(draft.tag()));
            boolean shared = resolution.pool().isShared() && !staysPrivate(policy, draft.kind(), draft.metadata());
            if (shared && caller.role() == Role.READER) {
                if (draft.kind() == WriteKind.NOTE) {
                    return Mono.error(Problem.of(CallError.FORBIDDEN, "A reader cannot write to a shared pool."));
                }
                // A plugin would not send a refused capture again, so it is kept where a reader may write.
                shared = false;
            }
            return sides.findOrMake(
                            address(caller, resolution, shared), caller.teamName(), stores.forNewPool(policy.store()))
                    .map(side -> new Placement(resolution, new WriteGrant(side)));
        });
    }

    /** Whether such a write belongs on the writer's private side of a shared pool. */
    public static boolean staysPrivate(Policy policy, WriteKind kind, Metadata metadata) {
        return kind == WriteKind.TRANSCRIPT ? !policy.sharedCaptures() : SideScope.isPersonal(metadata);
    }

    /** For a call by id. Empty both when there is no such side and when it is not the caller's to read. */
    public Mono<PoolSide> readable(Caller caller, long sideId) {
        return sides.find(sideId).filter(side -> mayRead(caller, side)).filterWhen(this::isOpen);
    }

    /** Every side that the caller may read, former pools included. */
    public Flux<PoolSide> allReadable(Caller caller) {
        return sides.openTo(caller.teamId(), caller.memberId()).filterWhen(this::isOpen);
    }

    /**
     * The right to change or delete something that is already there.
     *
     * @param author null where the store does not say who wrote it
     */
    public Optional<WriteGrant> forChanging(Caller caller, PoolSide side, @Nullable UUID author) {
        boolean allowed = mayRead(caller, side)
                && (!side.isShared()
                        || caller.role() == Role.OWNER
                        || (caller.role() == Role.MEMBER && caller.memberId().equals(author)));
        return allowed ? Optional.of(new WriteGrant(side)) : Optional.empty();
    }

    private static boolean mayRead(Caller caller, PoolSide side) {
        return side.teamId().equals(caller.teamId())
                && (side.isShared() || caller.memberId().equals(side.memberId()));
    }

    private Mono<Map<String, String>> linksFor(Caller caller, String tag) {
        return TagKind.of(tag) == TagKind.PATH ? links.of(caller) : Mono.just(Map.of());
    }

    private Mono<Boolean> isOpen(PoolSide side) {
        return side.isAdopted() ? adoptions.active(side).hasElement() : Mono.just(true);
    }

    /** The pool's own side, then those that it has adopted there. */
    private Mono<List<Reach>> reach(Caller caller, TagResolution resolution, boolean shared) {
        SideTable.Address address = address(caller, resolution, shared);
        return sides.find(address)
                .singleOptional()
                .flatMap(own -> adoptions.activeAt(address).map(adopted -> {
                    List<Reach> reaches = new ArrayList<>();
                    own.ifPresent(side -> reaches.add(new Reach(resolution, shared, side)));
                    adopted.forEach(adoption -> reaches.add(new Reach(resolution, shared, adoption.side())));
                    return reaches.isEmpty() ? List.of(new Reach(resolution, shared, null)) : reaches;
                }));
    }

    private static SideTable.Address address(Caller caller, TagResolution resolution, boolean shared) {
        return new SideTable.Address(caller.teamId(), resolution.pool(), shared ? null : caller.memberId());
    }
}
