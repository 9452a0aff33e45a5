package dev.memgate.store.local;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.jobs.HeavyWork;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gives chunks their vectors, and new terms to those that an older release indexed. They are searchable meanwhile. */
@Component
@RequiredArgsConstructor
final class LocalIndexing implements JobOwner {
    private static final String ELECTION = "local index";

    /** The newest first, in small batches, so that a fresh note does not wait behind an import. */
    private static final String WITHOUT_VECTOR = """
            SELECT c.side_id, part_seq, position, c.content
            FROM (SELECT part_seq, position FROM local_vector WHERE signs IS NULL ORDER BY part_seq DESC LIMIT 20) v
            JOIN local_chunk c USING (part_seq, position) ORDER BY part_seq DESC""";

    private static final String OUTDATED = """
            SELECT side_id, part_seq, position, content FROM local_chunk
            WHERE analysis < %d ORDER BY part_seq DESC LIMIT 20""".formatted(WordAnalysis.VERSION);

    private static final String SET_VECTOR = """
            UPDATE local_vector SET signs = CAST(:signs AS bit(384)), vector = :vector
            WHERE part_seq = :part AND position = :position""";

    private static final String NO_VECTOR = "DELETE FROM local_vector WHERE part_seq = :part AND position = :position";

    private static final String SET_TERMS = """
            WITH was AS (
                SELECT terms FROM local_chunk WHERE part_seq = :part AND position = :position
            ), lost AS (
                SELECT unnest(terms) AS term FROM was EXCEPT SELECT unnest(CAST(:terms AS bigint[]))
            ), gained AS (
                SELECT unnest(CAST(:terms AS bigint[])) AS term FROM was EXCEPT SELECT unnest(terms) FROM was
            ), counted AS (
                INSERT INTO local_term SELECT :side, term, 1 FROM gained
                ON CONFLICT (side_id, term) DO UPDATE SET chunks = local_term.chunks + 1
            ), lessened AS (
                UPDATE local_term SET chunks = chunks - 1
                WHERE side_id = :side AND term IN (SELECT term FROM lost) AND chunks > 1
            ), dropped AS (
                DELETE FROM local_term WHERE side_id = :side AND term IN (SELECT term FROM lost) AND chunks = 1
            )
            UPDATE local_chunk SET terms = CAST(:terms AS bigint[]), analysis = :analysis
            WHERE part_seq = :part AND position = :position""";

    /** A run ends after this many batches, so that a replica that has lost the election stops. */
    private static final int BATCHES = 50;

    private record Waiting(long sideId, long part, int position, String content) {}

    private final DatabaseClient database;
    private final LocalStoreWriter writer;
    private final TextMeanings meanings;
    private final ChangeFeed feed;

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(Duration.ofMillis(500), "embed local chunks", this::embedWaiting)
                        .onReplicaElectedFor(ELECTION),
                Job.every(Duration.ofSeconds(2), "index older local chunks", this::reindexOutdated)
                        .onReplicaElectedFor(ELECTION),
                Job.every(Duration.ofMinutes(1), "load the model", this::loadIfNeeded)
                        .firstAfter(Duration.ofSeconds(2)));
    }

    Mono<Void> reindexOutdated() {
        return workThrough(waiting(OUTDATED), this::reindex);
    }

    Mono<Void> embedWaiting() {
        return meanings.isOff()
                ? Mono.empty()
                : workThrough(waiting(WITHOUT_VECTOR).filterWhen(chunk -> meanings.ready()), this::embed);
    }

    /** Spares the first search after a start the wait. */
    private Mono<Boolean> loadIfNeeded() {
        return database.sql("SELECT 1 FROM local_side LIMIT 1").fetch().first().flatMap(any -> meanings.ready());
    }

    private Mono<Void> workThrough(Flux<Waiting> nextBatch, Function<Waiting, Mono<Void>> work) {
        return Flux.range(0, BATCHES)
                .concatMap(batch -> nextBatch
                        .concatMap(chunk -> work.apply(chunk).thenReturn(chunk.sideId()))
                        .doOnNext(side -> feed.hint(ChangeTopic.SIDE_CONTENTS, side))
                        .count())
                .takeUntil(done -> done == 0)
                .then();
    }

    private Flux<Waiting> waiting(String query) {
        return database.sql(query)
                .map(row -> new Waiting(
                        SqlColumns.number(row, "side_id"),
                        SqlColumns.number(row, "part_seq"),
                        SqlColumns.integer(row, "position"),
                        SqlColumns.text(row, "content")))
                .all()
                // The connection is given back before the work begins.
                .collectList()
                .flatMapIterable(chunks -> chunks);
    }

    private Mono<Void> embed(Waiting chunk) {
        return meanings.ofChunk(chunk.content())
                .map(vector ->
                        about(chunk, SET_VECTOR).bind("signs", vector.signs()).bind("vector", vector.bytes()))
                .defaultIfEmpty(about(chunk, NO_VECTOR))
                .flatMap(DatabaseClient.GenericExecuteSpec::then);
    }

    private Mono<Void> reindex(Waiting chunk) {
        return Mono.fromSupplier(() -> WordAnalysis.termsLiteral(chunk.sideId(), chunk.content()))
                .subscribeOn(HeavyWork.THREADS)
                .map(terms -> about(chunk, SET_TERMS).bind("terms", terms).bind("analysis", WordAnalysis.VERSION))
                .flatMap(change -> writer.withSideLocked(chunk.sideId(), change))
                .then();
    }

    private DatabaseClient.GenericExecuteSpec about(Waiting chunk, String statement) {
        return database.sql(statement).bind("part", chunk.part()).bind("position", chunk.position());
    }
}
