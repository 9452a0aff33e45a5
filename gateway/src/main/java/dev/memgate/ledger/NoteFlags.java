package dev.memgate.ledger;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The open flags on shared notes. A person has one on a note at most, so a second replaces their first. */
@Component
@RequiredArgsConstructor
public class NoteFlags {

    private static final int MAX_PER_MEMBER = 200;

    public enum Kind {
        WRONG,
        STALE
    }

    public record Flag(String member, Kind kind, String reason) {}

    private final DatabaseClient database;
    private final Clock clock;

    public Mono<UUID> raise(DocumentEntry note, UUID memberId, Kind kind, String reason) {
        return database.sql("""
                        INSERT INTO flag (document_id, team_id, member_id, kind, reason, created_at)
                        SELECT :document, :team, :member, :kind, :reason, :now
                        WHERE (SELECT count(*) FROM flag WHERE member_id = :member AND document_id <> :document) < :most
                        ON CONFLICT (document_id, member_id) DO UPDATE SET kind = :kind, reason = :reason RETURNING id""")
                .bindValues(Map.of(
                        "document",
                        note.id(),
                        "team",
                        note.teamId(),
                        "member",
                        memberId,
                        "kind",
                        kind.name(),
                        "reason",
                        reason,
                        "now",
                        clock.instant(),
                        "most",
                        MAX_PER_MEMBER))
                .mapValue(UUID.class)
                .one()
                .switchIfEmpty(Mono.error(Problem.of(
                        CallError.CONFLICT,
                        "You have " + MAX_PER_MEMBER + " flags open. Wait until owners have dealt with some.")));
    }

    /** Gives the id of the flag's note, or nothing if the team has no such flag. */
    public Mono<String> dismiss(UUID teamId, UUID flagId) {
        return database.sql("DELETE FROM flag WHERE id = :id AND team_id = :team RETURNING document_id")
                .bind("id", flagId)
                .bind("team", teamId)
                .mapValue(String.class)
                .one();
    }

    public Flux<Flag> on(String documentId) {
        return database.sql(
                        "SELECT m.name AS member, kind, reason FROM flag f JOIN member m ON m.id = member_id WHERE document_id = :id ORDER BY f.created_at")
                .bind("id", documentId)
                .mapProperties(Flag.class)
                .all();
    }
}
