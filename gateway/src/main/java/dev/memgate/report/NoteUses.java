package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.memgate.database.SqlParameters;
import dev.memgate.identity.Caller;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Counts how often agents recall each shared document, by day and person. */
@Component
@RequiredArgsConstructor
public class NoteUses {

    public static final int DAYS = 30;

    /** A document on a shared side whose text a call was given. */
    public record Recalled(long sideId, String documentId) {}

    /** Within the last {@value #DAYS} days. */
    public record Use(@JsonIgnore String documentId, long recalls, long recallers) {

        public static final Use NONE = new Use("", 0, 0);
    }

    private record Key(long sideId, String documentId, String day, UUID memberId) {}

    private final PendingSums<Key, Integer> sums = new PendingSums<>(Integer::sum);
    private final DatabaseClient database;
    private final Clock clock;

    /** By id, for those that were recalled at all. */
    public Mono<Map<String, Use>> of(Collection<String> documentIds) {
        return database.sql("""
                        SELECT u.document_id, sum(recalls) AS recalls, count(DISTINCT u.member_id) AS recallers
                        FROM document d JOIN note_use u ON u.side_id = d.side_id AND u.document_id = d.id
                        WHERE d.id = ANY(:ids) AND day >= :since GROUP BY u.document_id""")
                .bind("ids", SqlParameters.texts(documentIds))
                .bind("since", firstDay())
                .mapProperties(Use.class)
                .all()
                .collectMap(Use::documentId);
    }

    LocalDate firstDay() {
        return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).minusDays(DAYS - 1);
    }

    void count(FinishedCall call, Instant now) {
        if (call.isRecall()
                && !call.recalled().isEmpty()
                && !call.caller().cli().equals(Caller.CONSOLE)) {
            String day = LocalDate.ofInstant(now, ZoneOffset.UTC).toString();
            call.recalled()
                    .forEach(one -> sums.add(
                            new Key(
                                    one.sideId(),
                                    one.documentId(),
                                    day,
                                    call.caller().memberId()),
                            1));
        }
    }

    Mono<Void> write() {
        return sums.write(database.sql("""
                INSERT INTO note_use AS old
                SELECT * FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS r ("sideId" bigint, "documentId" text, day date, "memberId" uuid, value integer)
                ORDER BY 1, 2, 3, 4
                ON CONFLICT (side_id, document_id, day, member_id) DO UPDATE SET recalls = old.recalls + excluded.recalls"""));
    }

    Mono<Void> prune() {
        return database.sql("DELETE FROM note_use WHERE day < :since")
                .bind("since", firstDay())
                .then();
    }
}
