package dev.memgate.store.local;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.SqlParameters;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolSide;
import dev.memgate.secret.Sha256;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreWriter;
import dev.memgate.store.StoredPart;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Changes the pools that live in the gateway's own database. A part is searchable as soon as it is stored. */
@Component
@Qualifier("local")
@RequiredArgsConstructor
public final class LocalStoreWriter implements StoreWriter {
    private static final int ID_BYTES = 12;

    private static final String LOCK_SIDE = """
            INSERT INTO local_side VALUES (:side, 0) ON CONFLICT (side_id) DO UPDATE SET chunks = local_side.chunks""";

    private static final String ADD = """
            WITH part AS (
                INSERT INTO local_part (side_id, id, is_note, metadata, created_at, updated_at)
                VALUES (:side, :id, :note, CAST(:metadata AS jsonb), :now, :now)
                ON CONFLICT (side_id, id) DO NOTHING RETURNING seq
            ), chunk AS (
                INSERT INTO local_chunk (part_seq, side_id, position, id, terms, content, analysis)
                SELECT part.seq, :side, c.number - 1, c.id, CAST(c.terms AS bigint[]), c.content, :analysis
                FROM part, unnest(:ids, :terms, :contents) WITH ORDINALITY c(id, terms, content, number)
                RETURNING terms
            ), counted AS (
                INSERT INTO local_term SELECT :side, term, count(*) FROM chunk, unnest(terms) term GROUP BY term
                ON CONFLICT (side_id, term) DO UPDATE SET chunks = local_term.chunks + excluded.chunks
            )
            UPDATE local_side SET chunks = chunks + (SELECT count(*) FROM chunk) WHERE side_id = :side""";

    private static final String REMOVE = """
            WITH part AS (
                DELETE FROM local_part WHERE side_id = :side AND id = :id RETURNING seq
            ), chunk AS (
                SELECT terms FROM local_chunk WHERE part_seq = (SELECT seq FROM part)
            ), gone AS (
                SELECT term, count(*) AS chunks FROM chunk, unnest(terms) term GROUP BY term
            ), lessened AS (
                UPDATE local_term t SET chunks = t.chunks - gone.chunks FROM gone
                WHERE t.side_id = :side AND t.term = gone.term AND t.chunks > gone.chunks
            ), dropped AS (
                DELETE FROM local_term t USING gone
                WHERE t.side_id = :side AND t.term = gone.term AND t.chunks <= gone.chunks
            )
            UPDATE local_side SET chunks = chunks - (SELECT count(*) FROM chunk)
            WHERE side_id = :side AND EXISTS (SELECT FROM part)""";

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final LocalStoreReader reader;
    private final Clock clock;

    @Override
    public Mono<Void> add(PoolSide side, List<OutgoingPart> parts) {
        return Flux.fromIterable(parts)
                .concatMap(part -> index(side, part, part::content))
                .then();
    }

    @Override
    public boolean accepts(UploadedFile upload) {
        return InputText.ofFile(upload.bytes()) != null;
    }

    @Override
    public Mono<String> upload(PoolSide side, OutgoingPart part, boolean again) {
        return index(side, part, () -> textOf(requireNonNull(part.upload()))).thenReturn(part.id());
    }

    @Override
    public Mono<Outcome> relabel(PoolSide side, String storeId, OutgoingPart part) {
        return Mono.defer(() -> database.sql("""
                                UPDATE local_part SET metadata = CAST(:metadata AS jsonb), updated_at = :now
                                WHERE side_id = :side AND id = :id""")
                        .bind("side", side.id())
                        .bind("id", storeId)
                        .bind("metadata", Json.tree(part.metadata()).toString())
                        .bind("now", clock.instant())
                        .fetch()
                        .rowsUpdated())
                .map(LocalStoreWriter::outcome);
    }

    @Override
    public Mono<Map<String, Outcome>> remove(PoolSide side, List<String> storeIds) {
        return Flux.fromIterable(storeIds)
                .distinct()
                .concatMap(id -> withSideLocked(side.id(), database.sql(REMOVE).bind("id", id))
                        .map(rows -> Map.entry(id, outcome(rows))))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    @Override
    public Mono<Void> forget(PoolSide side, List<String> memoryIds) {
        var update = database.sql("UPDATE local_chunk SET forgotten = true WHERE side_id = :side AND id = ANY(:ids)");
        return withSideLocked(side.id(), update.bind("ids", SqlParameters.texts(memoryIds)))
                .then();
    }

    @Override
    public Mono<List<StoredPart>> receipts(PoolSide side, List<String> partIds) {
        return reader.parts(side, partIds, false);
    }

    @Override
    public Mono<String> copyToRequeue(PoolSide side, String partId) {
        return reader.parts(side, List.of(partId), true)
                .mapNotNull(found -> found.isEmpty() ? null : found.get(0).content());
    }

    private Mono<Long> index(PoolSide side, OutgoingPart part, Supplier<String> content) {
        return Mono.fromSupplier(() -> insertion(side, part, TextChunks.of(content.get())))
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(insertion -> withSideLocked(side.id(), insertion));
    }

    private DatabaseClient.GenericExecuteSpec insertion(PoolSide side, OutgoingPart part, List<String> chunks) {
        boolean note = !WriteKind.TRANSCRIPT.name().equals(part.metadata().text(ProvenanceStamp.KIND));
        Stream<String> ids = IntStream.range(0, chunks.size()).mapToObj(i -> chunkId(side, part.id(), i));
        // As text, because PostgreSQL has no array of arrays that differ in length.
        Stream<String> terms = chunks.stream().map(chunk -> WordAnalysis.termsLiteral(side.id(), chunk));
        return database.sql(ADD)
                .bind("id", part.id())
                .bind("note", note)
                .bind("analysis", WordAnalysis.VERSION)
                .bind("metadata", Json.tree(part.metadata()).toString())
                .bind("now", clock.instant())
                .bind("ids", ids.toArray(String[]::new))
                .bind("terms", terms.toArray(String[]::new))
                .bind("contents", chunks.toArray(String[]::new));
    }

    /** Ids are stored, so the recipe must never change. */
    private static String chunkId(PoolSide side, String partId, int position) {
        return "mem_" + HexFormat.of().formatHex(Sha256.of(side.id() + ":" + position + ":" + partId), 0, ID_BYTES);
    }

    /** Runs a statement, which may change the side's counts of terms, with {@code :side} bound. */
    Mono<Long> withSideLocked(long sideId, DatabaseClient.GenericExecuteSpec change) {
        return database.sql(LOCK_SIDE)
                .bind("side", sideId)
                .then()
                .then(change.bind("side", sideId).fetch().rowsUpdated())
                .as(transactions::transactional);
    }

    private static String textOf(UploadedFile upload) {
        String text = InputText.ofFile(upload.bytes());
        if (text == null) {
            throw Problem.of(CallError.UPSTREAM_REFUSED, "The local store takes only text files, in UTF-8 or UTF-16.");
        }
        return text;
    }

    private static Outcome outcome(long rowsChanged) {
        return rowsChanged == 0 ? Outcome.MISSING : Outcome.DONE;
    }
}
