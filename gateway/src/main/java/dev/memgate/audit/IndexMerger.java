package dev.memgate.audit;

import dev.memgate.jobs.HeavyWork;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Merges the index's small runs, since a lookup reads a page of every run. It holds up neither sealing nor searches. */
@Component
@RequiredArgsConstructor
class IndexMerger {

    /** Neighbours that are each lighter than a level are merged once they reach it together. The first is some 32,000 events. */
    private static final List<Integer> LEVELS = List.of(1 << 19, 1 << 16, 1 << 13, 1 << 10, 1 << 7);

    private final DatabaseClient database;
    private final TransactionalOperator transactions;

    /** @param closed whether its segment takes no more events */
    private record Run(long id, int segment, long firstSeq, int weight, boolean closed) {}

    /** Merges until nothing is due. */
    Mono<Void> merge() {
        return mergeOnce().expand(merged -> mergeOnce()).then();
    }

    /** Gives nothing if no merge was due. Only segments that have two runs or more to merge are looked at. */
    private Mono<Boolean> mergeOnce() {
        return database.sql("""
                        SELECT id, segment, first_seq, weight, segment < (SELECT max(id) FROM audit_segment) AS closed
                        FROM audit_index_run WHERE segment IN (
                            SELECT segment FROM audit_index_run WHERE weight < :full GROUP BY segment HAVING count(*) > 1)
                        ORDER BY segment, first_seq""")
                .bind("full", LEVELS.get(0))
                .mapProperties(Run.class)
                .all()
                .collectList()
                .flatMap(runs -> Mono.justOrEmpty(LEVELS.stream()
                        .flatMap(level -> due(runs, level).stream())
                        .findFirst()))
                .flatMap(runs -> replace(runs).thenReturn(true));
    }

    /** The first neighbours that reach the level, or that end a closed segment. */
    private static Optional<List<Run>> due(List<Run> runs, int level) {
        int first = 0;
        int weight = 0;
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            boolean last = i + 1 == runs.size() || runs.get(i + 1).segment != run.segment;
            weight += run.weight;
            if (i > first && run.weight < level && (weight >= level || (last && run.closed))) {
                return Optional.of(runs.subList(first, i + 1));
            }
            if (last || run.weight >= level) {
                first = i + 1;
                weight = 0;
            }
        }
        return Optional.empty();
    }

    private Mono<Void> replace(List<Run> runs) {
        Run first = runs.get(0);
        var merged = new IndexRun();
        Mono<Void> remove = database.sql("DELETE FROM audit_index_run WHERE id = ANY(:ids)")
                .bind("ids", runs.stream().map(Run::id).toArray(Long[]::new))
                .fetch()
                .rowsUpdated()
                .flatMap(count -> count == runs.size()
                        ? Mono.empty()
                        : Mono.error(new IllegalStateException(
                                "Runs of the audit's index were merged or dropped meanwhile")));
        return Flux.fromIterable(runs)
                .concatMap(run -> copy(run, (int) (run.firstSeq - first.firstSeq), merged))
                .then(Mono.fromSupplier(() -> new EventIndex(database).add(first.segment, first.firstSeq, merged))
                        .subscribeOn(HeavyWork.THREADS))
                .flatMap(add -> transactions.transactional(remove.then(add)));
    }

    private Flux<String> copy(Run run, int offset, IndexRun into) {
        return database.sql("SELECT encode(entries, 'base64') FROM audit_index_page WHERE run = :run ORDER BY last_key")
                .bind("run", run.id)
                .mapValue(String.class)
                .all()
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(page -> IndexRun.read(
                        page, (key, place, micros, caller) -> into.add(key, offset + place, micros, caller)));
    }
}
