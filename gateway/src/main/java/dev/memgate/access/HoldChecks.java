package dev.memgate.access;

import dev.memgate.database.SqlParameters;
import java.util.Collection;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Refuses what would destroy text under a legal hold: it gathers the facts, and asks {@link AccessRules}. */
@Component
@RequiredArgsConstructor
public class HoldChecks {
    private final DatabaseClient database;

    /** SQL for whether a hold covers the person whose id the expression gives, or any document of theirs. */
    public static String coversPerson(String id) {
        return """
        (EXISTS (SELECT FROM legal_hold WHERE member_id = %1$s)
            OR EXISTS (SELECT FROM held_document h WHERE h.member_id = %1$s)
            OR EXISTS (SELECT FROM part p JOIN held_document h ON h.id = p.document_id WHERE p.member_id = %1$s))""".formatted(id);
    }

    public Mono<Void> forDestroying(Collection<String> documentIds) {
        return decide(database.sql("SELECT EXISTS (SELECT FROM held_document WHERE id = ANY(:ids))")
                .bind("ids", SqlParameters.texts(documentIds)));
    }

    public Mono<Void> forErasing(UUID personId) {
        return decide(database.sql("SELECT " + coversPerson(":id")).bind("id", personId));
    }

    private static Mono<Void> decide(DatabaseClient.GenericExecuteSpec isHeld) {
        return isHeld.mapValue(Boolean.class)
                .one()
                .doOnNext(held -> AccessRules.destroy(held).require())
                .then();
    }
}
