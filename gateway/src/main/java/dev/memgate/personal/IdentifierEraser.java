package dev.memgate.personal;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlParameters;
import dev.memgate.team.ErasurePart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs every package's {@link ErasurePart}. Each method needs a transaction, and is safe to repeat. */
@Component
@RequiredArgsConstructor
class IdentifierEraser {

    private static final String MATCHES_NOTHING = "x^";

    private static final String KNOWN_AS = """
            SELECT former_names || name AS names,
                array_remove(ARRAY(SELECT email FROM verified_email WHERE member_id = :id) || email, NULL) AS addresses
            FROM member WHERE id = :id""";

    private record KnownAs(List<String> names, List<String> addresses) {

        Map<String, Object> parameters(UUID id, String standIn) {
            return Map.of("id", id, "standIn", standIn, "names", SqlParameters.texts(names), "words", words());
        }

        /** A regular expression for any of them as a whole word. */
        private String words() {
            return Stream.concat(names.stream(), addresses.stream())
                    .filter(text -> !text.isBlank())
                    .map(text -> text.replaceAll("\\p{Punct}", "\\\\$0"))
                    .reduce((some, next) -> some + "|" + next)
                    .map("(?<![[:alnum:]])(?:%s)(?![[:alnum:]])"::formatted)
                    .orElse(MATCHES_NOTHING);
        }
    }

    private final List<ErasurePart> parts;
    private final DatabaseClient database;
    private final ChangeFeed changes;

    /** The first step, which ends the person's access and replaces their name. */
    Mono<Void> removeProfile(UUID id) {
        String standIn = "Erased person " + id.toString().substring(0, 8);
        return database.sql(KNOWN_AS)
                .bind("id", id)
                .mapProperties(KnownAs.class)
                .one()
                .map(known -> known.parameters(id, standIn))
                .delayUntil(values -> run(ErasurePart::erasingAccess, values))
                .delayUntil(values -> run(ErasurePart::erasingName, values))
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    /** The last step. It removes access again, for what the calls that were under way at the first have left. */
    Mono<Void> removeRemains(UUID id) {
        return run(ErasurePart::erasingAccess, Map.of("id", id))
                .then(run(ErasurePart::erasingRemains, Map.of("id", id)));
    }

    private Mono<Void> run(Function<ErasurePart, List<String>> step, Map<String, ?> values) {
        return Flux.fromIterable(parts)
                .concatMapIterable(step)
                .concatMap(statement -> {
                    // The driver refuses a value that the statement does not use.
                    var used = new HashMap<String, Object>(values);
                    used.keySet().removeIf(name -> !statement.contains(":" + name));
                    return database.sql(statement).bindValues(used).then();
                })
                .then();
    }
}
