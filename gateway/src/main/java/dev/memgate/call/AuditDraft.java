package dev.memgate.call;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.TagResolution;
import dev.memgate.report.FinishedCall;
import dev.memgate.report.NoteUses;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a call has touched, gathered for its audit event. The sides of one call are read from several threads. */
public final class AuditDraft {

    private final RequestOrigin origin;
    private final String action;

    private final Set<AuditEvent.PoolUse> pools = new LinkedHashSet<>();
    private final Set<@Nullable PoolSide> sides = new HashSet<>();
    private final Set<String> changed = new LinkedHashSet<>();
    private final Set<String> returned = new LinkedHashSet<>();
    private final Set<NoteUses.Recalled> sharedReturned = new HashSet<>();
    private final Set<Long> unattributedSides = new LinkedHashSet<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private AuditActor actor;
    private @Nullable Long policyVersion;
    private boolean stale;
    private boolean partial;
    private boolean recorded;
    private boolean committed;
    private int storesWaitedFor;
    private long storeNanos;
    private int upstreamReads;
    private int upstreamReadsSaved;

    public AuditDraft(RequestOrigin origin, AuditActor actor, String action) {
        this.origin = origin;
        this.actor = actor;
        this.action = action;
    }

    synchronized void actAs(AuditActor inReachedTeam) {
        actor = inReachedTeam;
    }

    synchronized void underPolicy(long version) {
        policyVersion = version;
    }

    public synchronized void resolved(TagResolution resolution, boolean shared, @Nullable PoolSide side) {
        sides.add(side);
        // By its pool's label alone, a review side would pass for a private one.
        String pool = side != null && side.visibility() == Visibility.REVIEW
                ? side.pool()
                : resolution.pool().label();
        pools.add(new AuditEvent.PoolUse(
                resolution.tag(), resolution.rule(), pool, shared, side == null ? null : side.id()));
    }

    /** For a side that was reached by an id rather than a tag. */
    public synchronized void reached(PoolSide side) {
        if (sides.add(side)) {
            pools.add(new AuditEvent.PoolUse(null, null, side.pool(), side.isShared(), side.id()));
        }
    }

    public synchronized void changed(String id) {
        changed.add(id);
    }

    /** Text is going to the caller: that of a document, or with null, text that names none. */
    public synchronized void returned(PoolSide side, @Nullable String documentId) {
        recorded = false;
        reached(side);
        if (documentId == null) {
            unattributedSides.add(side.id());
        } else if (returned.add(documentId) && side.isShared()) {
            sharedReturned.add(new NoteUses.Recalled(side.id(), documentId));
        }
    }

    /** The name must be one of the gateway's own. */
    public synchronized void count(String name, int times) {
        recorded = false;
        counts.merge(name, times, Integer::sum);
    }

    public synchronized void markStale() {
        stale = true;
    }

    public synchronized boolean isPartial() {
        return partial;
    }

    public synchronized void markPartial() {
        partial = true;
    }

    /** All so far has been committed, together with a change. */
    synchronized void markRecorded() {
        committed = true;
        recorded = true;
        changed.clear();
        returned.clear();
        unattributedSides.clear();
        counts.clear();
    }

    /** Running the result takes back what a transaction has noted since, for when that is rolled back. */
    synchronized Runnable savepoint() {
        Set<String> changedThen = Set.copyOf(changed);
        Map<String, Integer> countsThen = Map.copyOf(counts);
        return () -> {
            synchronized (this) {
                changed.retainAll(changedThen);
                counts.clear();
                counts.putAll(countsThen);
            }
        };
    }

    synchronized boolean hasCommitted() {
        return committed;
    }

    /** Whether a committed event holds all that has been noted, so that the call needs no other. */
    synchronized boolean isRecorded() {
        return recorded;
    }

    public synchronized void beginWaitForStore() {
        if (storesWaitedFor++ == 0) {
            storeNanos -= System.nanoTime();
        }
    }

    public synchronized void endWaitForStore() {
        if (--storesWaitedFor == 0) {
            storeNanos += System.nanoTime();
        }
    }

    /** The time during which at least one store was being waited for. */
    synchronized long storeNanos() {
        return storesWaitedFor == 0 ? storeNanos : storeNanos + System.nanoTime();
    }

    /** A side was read: from its store, or with no request of this call's own. */
    public synchronized void read(PoolSide side, boolean saved) {
        if (!side.isLocal()) {
            upstreamReads += saved ? 0 : 1;
            upstreamReadsSaved += saved ? 1 : 0;
        }
    }

    synchronized FinishedCall finished(Caller caller, int status, long nanos) {
        Set<String> tags = new LinkedHashSet<>();
        for (AuditEvent.PoolUse use : pools) {
            if (use.tag() != null) {
                tags.add(use.tag());
            }
        }
        return new FinishedCall(
                caller,
                origin,
                action,
                status,
                nanos,
                tags,
                Set.copyOf(sharedReturned),
                upstreamReads,
                upstreamReadsSaved);
    }

    synchronized <T> CallResult<T> answer(T value) {
        return new CallResult<>(value, stale, partial);
    }

    public synchronized AuditEvent success() {
        Map<String, String> details = new TreeMap<>();
        counts.forEach((name, count) -> details.put(name, count.toString()));
        if (stale) {
            details.put("stale", "true");
        }
        if (partial) {
            details.put("partial", "true");
        }
        return new AuditEvent(
                origin,
                actor,
                action,
                AuditEvent.OK,
                policyVersion,
                List.copyOf(pools),
                List.copyOf(changed),
                List.copyOf(returned),
                List.copyOf(unattributedSides),
                details);
    }

    synchronized AuditEvent failure(Problem problem) {
        return AuditEvent.of(origin, actor, action, problem.error().code(), List.of(), RefusalReasons.details(problem))
                .withPolicyVersion(policyVersion)
                .withPools(List.copyOf(pools));
    }
}
