package dev.memgate.incident;

import dev.memgate.access.GuardedReader;
import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.http.RequestOrigin;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.store.Leftovers;
import dev.memgate.team.TeamActors;
import dev.memgate.team.Teams;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Asks a store for what it says it has deleted, until it shows nothing. Replicas share the work by claiming rows. */
@Component
@RequiredArgsConstructor
class PurgeReadBacks implements JobOwner {

    /** Whether the store of {@code purged_document d} has yet to confirm some of the delete. */
    static final String DELETING = "EXISTS (SELECT FROM part WHERE document_id = d.document_id AND state <> 'DELETED')";

    private static final int DOCUMENTS_PER_CHECK = 50;

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final Pools pools;
    private final DocumentHistories histories;
    private final GuardedReader reader;
    private final ChangeFeed feed;
    private final Teams teams;
    private final AuditLog audit;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofSeconds(2), "read purges back", this::checkNext));
    }

    /** One group at a time, with a pause between, since each takes at least three of the upstream's scarce calls. */
    Mono<Void> checkNext() {
        return Mono.defer(this::claim)
                .filter(ids -> !ids.isEmpty())
                .flatMap(histories::find)
                .flatMap(documents ->
                        pools.find(documents.get(0).document().sideId()).flatMap(side -> check(side, documents)));
    }

    /**
     * Takes due documents of one side and puts off their next check: by 5 s at first, doubling up to about an hour. One
     * that has been seen to linger goes alone, because a store's counts do not say which of a group they are about.
     */
    private Mono<Set<String>> claim() {
        return database.sql("""
                        WITH due AS NOT MATERIALIZED (
                            SELECT * FROM purged_document d WHERE verified_at IS NULL AND next_check_at <= :now AND NOT %s),
                        first AS (SELECT * FROM due ORDER BY next_check_at LIMIT 1)
                        UPDATE purged_document
                        SET checks = checks + 1, next_check_at = :now + interval '5 seconds' * 2 ^ least(checks, 10)
                        WHERE verified_at IS NULL AND next_check_at <= :now AND document_id IN (
                            SELECT due.document_id FROM due JOIN first USING (side_id)
                            WHERE due.document_id = first.document_id OR (due.checks = 0 AND first.checks = 0)
                            LIMIT %d)
                        RETURNING document_id""".formatted(DELETING, DOCUMENTS_PER_CHECK))
                .bind("now", clock.instant())
                .map(row -> SqlColumns.text(row, "document_id"))
                .all()
                .collect(Collectors.toSet());
    }

    private Mono<Void> check(PoolSide side, List<DocumentHistory> documents) {
        List<String> ids = documents.stream().map(DocumentHistory::id).toList();
        return reader.leftovers(side, documents)
                .filter(held -> held.none() || ids.size() == 1)
                .flatMap(held -> record(side, ids, held));
    }

    private Mono<Void> record(PoolSide side, List<String> ids, Leftovers held) {
        Mono<Void> verified = teams.find(side.teamId())
                .map(team -> AuditEvent.of(
                        RequestOrigin.gateway(),
                        TeamActors.of(team, null, AuditActor.GATEWAY.member()),
                        "purge.verify",
                        AuditEvent.OK,
                        ids,
                        Map.of()))
                .flatMap(audit::recordInTransaction)
                .then(feed.announce(ChangeTopic.REMOVALS, side.id()));
        return database.sql("""
                        UPDATE purged_document
                        SET checked_at = :now, held_parts = :parts, held_chunks = :chunks, held_memories = :memories,
                            verified_at = CASE WHEN :gone THEN :now END
                        WHERE side_id = :side AND document_id = ANY(:ids) AND verified_at IS NULL""")
                .bind("now", clock.instant())
                .bind("parts", held.parts())
                .bind("chunks", held.chunks())
                .bind("memories", held.memories())
                .bind("gone", held.none())
                .bind("side", side.id())
                .bind("ids", SqlParameters.texts(ids))
                .then()
                .then(held.none() ? verified : Mono.empty())
                .as(transactions::transactional);
    }
}
