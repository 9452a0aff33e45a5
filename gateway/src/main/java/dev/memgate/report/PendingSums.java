package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.input.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/** Values that many threads add to, and that wait in memory to be written down. */
@RequiredArgsConstructor
final class PendingSums<K, V> {

    /** Keys come from clients and the database may be down for long, so past this many, new ones go uncounted. */
    private static final int MAX_KEYS = 50_000;

    /** A key or a value that is a record gives its components as fields. Any other is the field key or value. */
    private record Row(
            @JsonUnwrapped Object key, @JsonUnwrapped Object value) {}

    private final Map<K, V> waiting = new ConcurrentHashMap<>();
    private final BinaryOperator<V> plus;

    void add(K key, V value) {
        if (waiting.size() < MAX_KEYS || waiting.containsKey(key)) {
            waiting.merge(key, value, plus);
        }
    }

    /** Runs the statement with all that has gathered as {@code :rows}, a JSON array of rows. If it fails, they wait on. */
    Mono<Void> write(DatabaseClient.GenericExecuteSpec statement) {
        return Mono.defer(() -> {
            Map<K, V> taken = new HashMap<>();
            for (K key : List.copyOf(waiting.keySet())) {
                V value = waiting.remove(key);
                if (value != null) {
                    taken.merge(key, value, plus);
                }
            }
            if (taken.isEmpty()) {
                return Mono.empty();
            }
            var rows = new ArrayList<Row>();
            taken.forEach((key, value) -> rows.add(new Row(key, value)));
            return statement
                    .bind("rows", Json.MAPPER.writeValueAsString(rows))
                    .then()
                    .doOnError(failure -> taken.forEach(this::add));
        });
    }
}
