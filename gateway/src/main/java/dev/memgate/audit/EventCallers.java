package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import dev.memgate.secret.Sha256;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/** The fields that say who called and from where. They are half of an event, so a segment keeps each set of them once. */
record EventCallers(DatabaseClient database) {

    /** The highest number in use, and then the number of each digest, or 0. */
    private static final String KNOWN = """
            SELECT (SELECT coalesce(max(number), 0) FROM audit_caller WHERE segment = :segment) || ',' || string_agg(
                coalesce((SELECT number FROM audit_caller WHERE digest = asked::uuid AND segment = :segment), 0)::text,
                ',' ORDER BY place)
            FROM unnest(string_to_array(:digests, chr(10))) WITH ORDINALITY AS digests(asked, place)""";

    record Key(int segment, int number) {}

    /** The number of each caller, which is added if it is new. Only the holder of the chain's lock may ask. */
    Mono<Map<String, Integer>> numbers(int segment, List<String> distinct) {
        return database.sql(KNOWN)
                .bind("segment", segment)
                .bind("digests", JoinedLines.of(distinct, EventCallers::digest))
                .mapValue(String.class)
                .one()
                .flatMap(found -> {
                    int[] known = Arrays.stream(found.split(","))
                            .mapToInt(Integer::parseInt)
                            .toArray();
                    Map<String, Integer> numbers = new HashMap<>();
                    var added = new ArrayList<String>();
                    for (int i = 0; i < distinct.size(); i++) {
                        if (known[i + 1] == 0) {
                            added.add(distinct.get(i));
                            known[i + 1] = known[0] + added.size();
                        }
                        numbers.put(distinct.get(i), known[i + 1]);
                    }
                    return added.isEmpty()
                            ? Mono.just(numbers)
                            : add(segment, known[0], added).thenReturn(numbers);
                });
    }

    /** One that was taken out of the table is left out. */
    Mono<Map<Key, String>> read(Collection<Key> keys) {
        List<Key> distinct = keys.stream().distinct().toList();
        if (distinct.isEmpty()) {
            return Mono.just(Map.of());
        }
        return database.sql("""
                        SELECT segment, number, fields
                        FROM unnest(:segments, :numbers) AS asked(segment, number), LATERAL (
                            SELECT fields FROM audit_caller WHERE segment = asked.segment AND number = asked.number LIMIT 1) held""")
                .bind("segments", distinct.stream().map(Key::segment).toArray(Integer[]::new))
                .bind("numbers", distinct.stream().map(Key::number).toArray(Integer[]::new))
                .map(row -> Map.entry(
                        new Key(SqlColumns.integer(row, "segment"), SqlColumns.integer(row, "number")),
                        SqlColumns.text(row, "fields")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private Mono<Void> add(int segment, int highest, List<String> callers) {
        return database.sql("""
                        INSERT INTO audit_caller (segment, number, digest, fields)
                        SELECT :segment, :highest + place, digest::uuid, fields
                        FROM unnest(string_to_array(:digests, chr(10)), string_to_array(:fields, chr(10)))
                            WITH ORDINALITY AS added(digest, fields, place)""")
                .bind("segment", segment)
                .bind("highest", highest)
                .bind("digests", JoinedLines.of(callers, EventCallers::digest))
                .bind("fields", String.join("\n", callers))
                .then();
    }

    private static String digest(String caller) {
        return HexFormat.of().formatHex(Sha256.of(caller), 0, 16);
    }
}
