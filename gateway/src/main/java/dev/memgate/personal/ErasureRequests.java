package dev.memgate.personal;

import dev.memgate.access.HoldChecks;
import dev.memgate.ledger.LedgerErasure;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Takes a request to erase a person: their access and name go at once, and {@link ErasureRunner} sees to their memories. */
@Component
@RequiredArgsConstructor
public class ErasureRequests {
    /**
     * Whether {@code erasure e} has yet to see {@code document d} gone. The documents of an undone adoption count as
     * gone, so a namespace that was given to them by mistake is left alone.
     */
    static final String UNDELETED = """
            d.member_id = e.member_id
            AND (e.delete_shared OR EXISTS (SELECT FROM side WHERE id = d.side_id AND member_id = e.member_id))
            AND (d.deleted_at IS NULL
                OR EXISTS (SELECT FROM part WHERE document_id = d.id AND state <> 'DELETED')
                OR EXISTS (SELECT FROM purged_document
                           WHERE side_id = d.side_id AND document_id = d.id AND verified_at IS NULL
                               AND NOT EXISTS (SELECT FROM adoption WHERE side_id = d.side_id AND undone_at IS NOT NULL)))
            """;

    private static final String NAMED_IN_TEAMS_FILE = """
            SELECT FROM role_rule
            WHERE (kind = 'SUBJECT' AND value = (SELECT subject FROM member WHERE id = :id))
                OR (kind = 'EMAIL' AND value IN (SELECT email FROM verified_email WHERE member_id = :id))""";

    private static final String LAST_ADMIN = """
            SELECT FROM held_role r JOIN member m ON m.id = r.member_id
            WHERE r.role = 'ADMIN' AND (m.id = :id OR NOT (m.suspended OR m.lapsed))
            HAVING bool_and(m.id = :id)""";

    private final DatabaseClient database;
    private final Members members;
    private final IdentifierEraser identifiers;
    private final HoldChecks holds;
    private final Clock clock;

    /** How far an erasure has come. The documents that remain are those that a store has yet to delete or relabel. */
    public record Erasure(
            boolean deleteShared,
            Instant requestedAt,
            @Nullable Instant finishedAt,
            long remaining) {}

    /** Needs a transaction. A repeat can add their shared memories to what is deleted, and never takes them out. */
    public Mono<Erasure> request(UUID personId, boolean deleteShared) {
        var record = database.sql("""
                INSERT INTO erasure AS e (member_id, attempt, delete_shared, requested_at, due_at)
                VALUES (:id, gen_random_uuid(), :shared, :now, :now)
                ON CONFLICT (member_id) DO UPDATE SET attempt = excluded.attempt,
                    delete_shared = e.delete_shared OR :shared, requested_at = :now, due_at = :now, finished_at = NULL""")
                .bind("id", personId)
                .bind("shared", deleteShared)
                .bind("now", clock.instant());
        // One at a time, or two admins could each erase the other.
        return database.sql("SELECT pg_advisory_xact_lock(hashtextextended('erasure requests', 0))")
                .then()
                .then(holds.forErasing(personId))
                .then(members.find(personId))
                .filter(person -> !person.isErased())
                .flatMap(person -> check(person).then(identifiers.removeProfile(personId)))
                .then(record.then())
                .then(find(personId));
    }

    /** Empty if the person has not been erased. */
    public Mono<Erasure> find(UUID personId) {
        return database.sql("""
                        SELECT e.*, (SELECT count(*) FROM (
                            SELECT d.id FROM document d WHERE %s
                            UNION
                            SELECT p.document_id FROM part p WHERE p.member_id = e.member_id AND (%s OR %s)
                        ) documents) AS remaining
                        FROM erasure e WHERE member_id = :id""".formatted(UNDELETED, LedgerErasure.NAMED, LedgerErasure.QUEUED))
                .bind("id", personId)
                .mapProperties(Erasure.class)
                .one();
    }

    private Mono<Void> check(Member person) {
        if (person.isAdministrator()) {
            return Mono.error(Problem.of(
                    CallError.CONFLICT,
                    "The built-in administrator is nobody in particular, and cannot be erased. Suspend it instead."));
        }
        return refuseIf(LAST_ADMIN, person.id(), "That is the last active admin. Make somebody else one first.")
                .then(refuseIf(
                        NAMED_IN_TEAMS_FILE,
                        person.id(),
                        "The teams file names that person, and would bring their address or subject back at the next start."
                                + " Take them out of it and restart first; to stop them at once, suspend them."));
    }

    private Mono<Void> refuseIf(String query, UUID personId, String why) {
        return database.sql("SELECT EXISTS (" + query + ") AS found")
                .bind("id", personId)
                .mapValue(Boolean.class)
                .one()
                .flatMap(found -> found ? Mono.error(Problem.of(CallError.CONFLICT, why)) : Mono.empty());
    }
}
