package dev.memgate.report;

import dev.memgate.input.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Values that many threads add to, and that wait in memory to be written down. */
@RequiredArgsConstructor
final class PendingSums<K, V> {

    /** Keys come from clients and the database may be down for long, so past this many, new ones go uncounted. */
    private static final int MAX_KEYS = 50_000;

    private final Map<K, V> waiting = new ConcurrentHashMap<>();
    private final BinaryOperator<V> plus;

    void add(K key, V value) {
        if (waiting.size() < MAX_KEYS || waiting.containsKey(key)) {
            waiting.merge(key, value, plus);
        }
    }

    /** Runs the statement with all that has gathered as the JSON array {@code :rows}. If it fails, they wait on. */
    Mono<Void> write(DatabaseClient.GenericExecuteSpec statement, BiFunction<K, V, ObjectNode> row) {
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
            ArrayNode rows = Json.array();
            taken.forEach((key, value) -> rows.add(row.apply(key, value)));
            return statement.bind("rows", rows.toString()).then().doOnError(failure -> taken.forEach(this::add));
        });
    }
}
