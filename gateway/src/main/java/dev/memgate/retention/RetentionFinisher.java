package dev.memgate.retention;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.ChangeGrants;
import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.database.AfterTransaction;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.http.RequestOrigin;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.HeldRemovals;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.Policies;
import dev.memgate.pool.WriteGrant;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Deletes what has expired, and what only a lifted hold had kept. It goes a little at a time, and through the outbox, whose
 * share of an upstream's budget yields to recall.
 */
@Component
@RequiredArgsConstructor
class RetentionFinisher implements JobOwner {
    private static final int PER_TURN = 200;
    private static final String LOCK = "retention";

    private final ExpiredDocuments expired;
    private final HeldRemovals heldRemovals;
    private final Policies policies;
    private final ChangeGrants grants;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final NoteVersions versions;
    private final Outbox outbox;
    private final ChangeFeed feed;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(Duration.ofSeconds(2), "delete expired documents", this::expire)
                        .onReplicaElectedFor(LOCK),
                Job.every(Duration.ofSeconds(5), "delete what lifted holds kept", this::release)
                        .onReplicaElectedFor(LOCK));
    }

    Mono<Void> expire() {
        return expired.teamsWithRetention()
                .collectList()
                .flatMapIterable(teams -> teams)
                .concatMapDelayError(team -> Flux.fromArray(WriteKind.values()).concatMap(kind -> expire(team, kind)))
                .then();
    }

    Mono<Void> release() {
        return versions.dropReleased()
                .then(heldRemovals.sidesToRelease().collectList())
                .flatMapIterable(sides -> sides)
                .concatMapDelayError(side -> grants.forUpkeep(side).flatMap(this::release))
                .then();
    }

    /** The policy is not the cached one, which could be a mistake that an owner has just taken back. */
    private Mono<Void> expire(Team team, WriteKind kind) {
        return policies.stored(team.id())
                .flatMap(stored -> outbox.roomForRemovals(
                                team.id(), stored.policy().limits())
                        .flatMap(room -> expired.lock(team.id(), stored.policy(), kind, Math.min(room, PER_TURN))
                                .collectList())
                        .filter(ids -> !ids.isEmpty())
                        .flatMap(ids -> delete(ids)
                                .then(audit.recordInTransaction(AuditEvent.of(
                                                RequestOrigin.gateway(),
                                                TeamActors.of(team, null, AuditActor.GATEWAY.member()),
                                                "document.expire",
                                                AuditEvent.OK,
                                                ids,
                                                Map.of("kind", NameRules.of(kind)))
                                        .withPolicyVersion(stored.version())))))
                .as(transactions::transactional);
    }

    private Mono<Void> delete(List<String> documentIds) {
        return ledger.markDeleted(documentIds, clock.instant())
                .then(parts.live(documentIds).collect(Collectors.groupingBy(PartEntry::sideId)))
                .flatMapIterable(Map::entrySet)
                .concatMap(side -> grants.forUpkeep(side.getKey())
                        .flatMap(grant -> outbox.remove(grant, side.getValue()).then(announce(grant))))
                .then();
    }

    private Mono<Void> release(WriteGrant grant) {
        UUID team = grant.side().teamId();
        return policies.of(team)
                .flatMap(stored -> outbox.roomForRemovals(team, stored.policy().limits()))
                .flatMap(room -> heldRemovals
                        .release(grant.side().id(), room)
                        .collect(Collectors.partitioningBy(
                                removal -> removal.documentId() == null,
                                Collectors.mapping(HeldRemovals.Removal::target, Collectors.toList()))))
                .flatMap(isMemory -> parts.byId(requireNonNull(isMemory.get(false)))
                        .collectList()
                        .flatMap(found -> outbox.remove(grant, found))
                        .then(outbox.forget(grant, requireNonNull(isMemory.get(true))))
                        .then(announce(grant)))
                .as(transactions::transactional);
    }

    private Mono<Void> announce(WriteGrant grant) {
        return feed.announce(ChangeTopic.REMOVALS, grant.side().id())
                .then(AfterTransaction.run(() -> outbox.committed(grant.side())));
    }
}
