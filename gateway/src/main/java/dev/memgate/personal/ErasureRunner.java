package dev.memgate.personal;

import dev.memgate.access.HoldChecks;
import dev.memgate.access.Investigator;
import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.SqlColumns;
import dev.memgate.http.RequestOrigin;
import dev.memgate.incident.PartAnonymiser;
import dev.memgate.incident.Purges;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import dev.memgate.transfer.LateAdoptedDocuments;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Carries erasures out a little at a time. It keeps nothing in memory, so any replica can take the next turn. */
@Component
@RequiredArgsConstructor
class ErasureRunner implements JobOwner {

    private static final int DOCUMENTS_PER_TURN = 100;

    /** An erasure pauses while this many of its changes are queued, so that it never fills the backlog that captures need. */
    private static final int MAX_QUEUED = 1000;

    /** The least time that an erasure takes, so that calls which were under way at its start have been saved and counted. */
    private static final Duration LAST_CALLS = Duration.ofMinutes(1);

    private static final StatedReason REASON = new StatedReason("Their author was erased.");

    private record Batch(UUID purgeId, UUID teamId, String teamName, Set<String> documents) {}

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final ErasureRequests erasures;
    private final IdentifierEraser identifiers;
    private final LateAdoptedDocuments lateDocuments;
    private final Purges purges;
    private final PartAnonymiser anonymiser;
    private final AuditLog audit;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofSeconds(2), "carry out erasures", this::turn));
    }

    Mono<Void> turn() {
        return database.sql("SELECT member_id FROM erasure e WHERE finished_at IS NULL AND due_at <= :now AND NOT "
                        + HoldChecks.coversPerson("e.member_id"))
                .bind("now", clock.instant())
                .mapValue(UUID.class)
                .all()
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMapDelayError(id -> claim(id).flatMap(this::advance).as(transactions::transactional))
                .then();
    }

    private Mono<UUID> claim(UUID id) {
        return database.sql(
                        "SELECT 1 FROM erasure WHERE member_id = :id AND finished_at IS NULL FOR UPDATE SKIP LOCKED")
                .bind("id", id)
                .map(row -> id)
                .one();
    }

    private Mono<Void> advance(UUID id) {
        Mono<Boolean> queueMore = nextBatches(id)
                .collectList()
                .flatMap(batches -> batches.isEmpty()
                        ? anonymiser.next(id, DOCUMENTS_PER_TURN)
                        : Flux.fromIterable(batches).concatMap(this::purge).then(Mono.just(true)));
        return hasRoom(id)
                .flatMap(room -> room ? queueMore : Mono.just(false))
                .filter(queued -> !queued)
                .flatMap(idle -> erasures.find(id))
                .flatMap(erasure -> erasure.remaining() == 0
                                && clock.instant().isAfter(erasure.requestedAt().plus(LAST_CALLS))
                        ? lateDocuments.noneLeft(id).flatMap(none -> none ? finish(id) : rest(id))
                        : rest(id));
    }

    private Mono<Boolean> hasRoom(UUID id) {
        return database.sql("""
                        SELECT count(*) AS queued FROM outbox o JOIN part p ON p.id = o.target
                        WHERE p.member_id = :id AND o.operation IN ('REMOVE', 'RELABEL') AND o.dead_reason IS NULL""")
                .bind("id", id)
                .map(row -> SqlColumns.number(row, "queued") < MAX_QUEUED)
                .one();
    }

    /** Shared documents go first, since only those can still be recalled. Each team gets one purge for an attempt. */
    private Flux<Batch> nextBatches(UUID id) {
        return database.sql("""
                        SELECT purge_id, t.id AS team_id, t.name AS team_name, array_agg(next.id) AS documents FROM (
                            SELECT d.id, d.team_id, purge_id
                            FROM erasure e, document d,
                                LATERAL (SELECT md5(e.attempt::text || d.team_id::text)::uuid AS purge_id) theirs
                            WHERE e.member_id = :id AND %s
                                AND NOT EXISTS (SELECT FROM purged_document p
                                                WHERE p.purge_id = theirs.purge_id AND p.document_id = d.id)
                            ORDER BY (SELECT member_id FROM side WHERE id = d.side_id) NULLS FIRST, d.side_id
                            LIMIT %d) next
                        JOIN team t ON t.id = next.team_id GROUP BY purge_id, t.id""".formatted(ErasureRequests.UNDELETED, DOCUMENTS_PER_TURN))
                .bind("id", id)
                .mapProperties(Batch.class)
                .all();
    }

    private Mono<Void> purge(Batch batch) {
        var team = new Team(batch.teamId(), batch.teamName());
        AuditActor gateway = TeamActors.of(team, null, AuditActor.GATEWAY.member());
        var by = new Investigator(team, gateway, RequestOrigin.gateway(), true);
        var changed = new ArrayList<>(batch.documents());
        changed.add(0, batch.purgeId().toString());
        var details = Map.of("reason", REASON.text());
        var event = AuditEvent.of(by.origin(), gateway, "purge.start", AuditEvent.OK, changed, details);
        return purges.extend(batch.purgeId(), by, batch.documents(), REASON).then(audit.recordInTransaction(event));
    }

    /** Pauses an erasure for a twentieth of its age, a minute at most, since a store can keep it waiting for days. */
    private Mono<Void> rest(UUID id) {
        return database.sql("""
                        UPDATE erasure SET due_at = :now + least((:now - requested_at) / 20, interval '1 minute')
                        WHERE member_id = :id""").bind("now", clock.instant()).bind("id", id).then();
    }

    private Mono<Void> finish(UUID id) {
        var event = AuditEvent.ofBackgroundChange(AuditActor.GATEWAY, "erasure.finish", id, Map.of());
        var finish = database.sql("UPDATE erasure SET finished_at = :now WHERE member_id = :id")
                .bind("now", clock.instant())
                .bind("id", id);
        return identifiers.removeRemains(id).then(finish.then()).then(audit.recordInTransaction(event));
    }
}
