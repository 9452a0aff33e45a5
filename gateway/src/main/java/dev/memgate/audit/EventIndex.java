package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The stored runs of the index. Each sealing adds one, and {@link IndexMerger} keeps them few. */
record EventIndex(DatabaseClient database) {

    /** A statement with many more holds up its event loop. */
    private static final int PAGES_AT_ONCE = 100;

    /** One statement, so that it sees a merge whole or not at all. */
    private static final String LOOK_UP = """
            SELECT segment, first_seq, key, encode(entries, 'base64') AS entries
            FROM audit_index_run r, unnest(:keys) AS key, LATERAL (
                SELECT first_key, entries FROM audit_index_page WHERE run = r.id AND last_key >= key
                ORDER BY last_key LIMIT 1) page
            WHERE segment = ANY(:segments) AND first_key <= key AND first_seq <= :to
              AND first_seq >= (SELECT coalesce(max(first_seq), 0) FROM audit_index_run WHERE segment = ANY(:segments) AND first_seq <= :from)""";

    /** Told of an event that has a key. The time and the caller are 0 unless the key is a receipt's. */
    interface Hits {
        void accept(long seq, long micros, int caller);
    }

    /** The page on which a run would have a key. */
    record KeyPage(int segment, long firstSeq, long key, String entries) {

        void forEach(Hits hits) {
            IndexRun.read(entries, (held, place, micros, caller) -> {
                if (held == key) {
                    hits.accept(firstSeq + place, micros, caller);
                }
            });
        }
    }

    Mono<Void> add(int segment, long firstSeq, IndexRun run) {
        List<IndexRun.Page> pages = run.pages();
        return database.sql(
                        "INSERT INTO audit_index_run (segment, first_seq, weight) VALUES (:segment, :first, :weight) RETURNING id")
                .bindValues(Map.of("segment", segment, "first", firstSeq, "weight", run.weight()))
                .mapValue(Long.class)
                .one()
                .flatMapMany(
                        id -> Flux.fromIterable(pages).buffer(PAGES_AT_ONCE).concatMap(some -> addPages(id, some)))
                .then();
    }

    /**
     * Hands over the pages for the keys, of the segments' runs that hold any of the events from one to another. They come
     * in no order, one at a time, and not on an event loop.
     */
    Mono<Void> lookUp(
            List<Integer> segments, long fromSeq, long toSeq, Collection<Long> keys, Consumer<KeyPage> pages) {
        return database.sql(LOOK_UP)
                .bind("segments", segments.toArray(Integer[]::new))
                .bind("from", fromSeq)
                .bind("to", toSeq)
                .bind("keys", SqlParameters.numbers(keys))
                .map(row -> new KeyPage(
                        SqlColumns.integer(row, "segment"),
                        SqlColumns.number(row, "first_seq"),
                        SqlColumns.number(row, "key"),
                        SqlColumns.text(row, "entries")))
                .all()
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(pages)
                .then();
    }

    private Mono<Void> addPages(long run, List<IndexRun.Page> pages) {
        return database.sql("""
                        INSERT INTO audit_index_page (run, first_key, last_key, entries)
                        SELECT :run, first_key, last_key, decode(entries, 'base64')
                        FROM unnest(:firsts, :lasts, string_to_array(:entries, chr(10))) AS page(first_key, last_key, entries)""")
                .bind("run", run)
                .bind("firsts", pages.stream().map(IndexRun.Page::firstKey).toArray(Long[]::new))
                .bind("lasts", pages.stream().map(IndexRun.Page::lastKey).toArray(Long[]::new))
                .bind("entries", JoinedLines.of(pages, IndexRun.Page::entries))
                .then();
    }
}
