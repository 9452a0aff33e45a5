package dev.memgate.report;

import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Finds the ids that somebody means who types what a list shows: the start of an id, or a person's email address. */
@Component
@RequiredArgsConstructor
public class ShortIds {
    private static final Pattern OF_UUID = Pattern.compile("\\p{XDigit}{8}");
    private static final Pattern OF_DOCUMENT = Pattern.compile("\\p{Alnum}{8}");
    private static final String UUID_STARTS = """
            id BETWEEN CAST(:typed || '-0000-0000-0000-000000000000' AS uuid) AND CAST(:typed || '-ffff-ffff-ffff-ffffffffffff' AS uuid)""";

    private final DatabaseClient database;

    public Flux<String> members(String typed) {
        if (typed.contains("@")) {
            return find("member WHERE lower(email) = lower(:typed)", typed);
        }
        return OF_UUID.matcher(typed).matches() ? find("member WHERE " + UUID_STARTS, typed) : Flux.empty();
    }

    public Flux<String> tokens(String typed) {
        return OF_UUID.matcher(typed).matches() ? find("token WHERE " + UUID_STARTS, typed) : Flux.empty();
    }

    /** The range lets the index be used, whatever the database's collation. */
    public Flux<String> documents(String typed) {
        return OF_DOCUMENT.matcher(typed).matches()
                ? find(
                        "document WHERE id BETWEEN :typed AND :typed || repeat('z', 22) AND starts_with(id, :typed)",
                        typed)
                : Flux.empty();
    }

    private Flux<String> find(String from, String typed) {
        return database.sql("SELECT CAST(id AS text) FROM " + from + " ORDER BY id LIMIT 10")
                .bind("typed", typed)
                .mapValue(String.class)
                .all();
    }
}
