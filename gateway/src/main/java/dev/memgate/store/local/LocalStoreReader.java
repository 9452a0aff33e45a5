package dev.memgate.store.local;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoredPart;
import io.r2dbc.spi.Readable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reads the pools that live in the gateway's own database. */
@Component
@Qualifier("local")
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class LocalStoreReader implements StoreReader {
    private static final int PROFILE_NOTES = 20;
    private static final int PROFILE_TRANSCRIPTS = 5;
    private static final int MAX_MATCHES = 100;

    private final DatabaseClient database;
    private final LocalSearch searches;

    @Override
    public Mono<List<SearchHit>> search(PoolSide side, SearchRequest search) {
        return wordsOf(search.query())
                .flatMap(query -> searches.run(side, query, search))
                .defaultIfEmpty(List.of());
    }

    @Override
    public Mono<Profile> profile(PoolSide side, MetadataFilter filter, List<String> buckets) {
        return latest(side, filter, true, PROFILE_NOTES)
                .zipWhen(
                        notes -> latest(side, filter, false, PROFILE_TRANSCRIPTS),
                        (notes, transcripts) -> new Profile(notes, transcripts, Map.of()));
    }

    @Override
    public Mono<Page<Passage>> list(PoolSide side, Passage.Kind kind, ListRequest listing) {
        var filter = new FilterSql(listing.filter(), "p.metadata");
        var parameters = new HashMap<>(filter.parameters());
        parameters.putAll(Map.of("side", side.id(), "forgotten", listing.includeForgotten()));
        String listed = "%s WHERE p.side_id = :side AND c.side_id = :side AND (:forgotten OR NOT c.forgotten) AND %s"
                .formatted(ChunkRows.TABLES, filter.condition());
        String order = order(listing);
        Mono<List<Passage>> items = database.sql(
                        """
                        WITH page AS (SELECT c.part_seq, c.position FROM %s ORDER BY %s OFFSET :offset LIMIT :limit)
                        SELECT %s FROM %s JOIN page USING (part_seq, position) ORDER BY %s""".formatted(listed, order, ChunkRows.COLUMNS, ChunkRows.TABLES, order))
                .bindValues(parameters)
                .bind("offset", listing.offset())
                .bind("limit", listing.limit())
                .map(row -> ChunkRows.read(row, kind))
                .all()
                .collectList();
        Mono<Long> total = database.sql("SELECT count(*) AS total FROM " + listed)
                .bindValues(parameters)
                .mapValue(Long.class)
                .one();
        return items.zipWhen(page -> total, Page::new);
    }

    @Override
    public Mono<Passage> memory(PoolSide side, String id, boolean includeRelated) {
        return database.sql("SELECT %s FROM %s WHERE c.side_id = :side AND c.id = :id"
                        .formatted(ChunkRows.COLUMNS, ChunkRows.TABLES))
                .bind("side", side.id())
                .bind("id", id)
                .map(row -> ChunkRows.read(row, Passage.Kind.MEMORY))
                .one();
    }

    /** The texts are whole, so that a caller can tell an exact match. The closest come first. */
    @Override
    public Mono<List<Profile.Fact>> matching(PoolSide side, String query) {
        return wordsOf(query)
                .flatMapMany(all -> database.sql("""
                                SELECT c.id, c.content, p.id AS part_id FROM %s
                                WHERE c.terms @> :terms AND c.side_id = :side AND NOT c.forgotten
                                ORDER BY cardinality(c.terms), c.part_seq DESC, c.position LIMIT :limit""".formatted(ChunkRows.TABLES))
                        .bind("side", side.id())
                        .bind(
                                "terms",
                                all.stream().map(word -> word.term(side.id())).toArray(Long[]::new))
                        .bind("limit", MAX_MATCHES)
                        .map(row -> fact(row, SqlColumns.text(row, "content").strip()))
                        .all())
                .collectList();
    }

    @Override
    public Mono<List<StoredPart>> parts(PoolSide side, List<String> partIds, boolean includeContent) {
        return database.sql("""
                        SELECT p.id, %s,
                            (SELECT count(*) FROM local_chunk WHERE part_seq = p.seq) AS chunks,
                            (SELECT string_agg(content, '' ORDER BY position) FROM local_chunk
                             WHERE :content AND part_seq = p.seq) AS content
                        FROM local_part p WHERE p.side_id = :side AND p.id = ANY(:ids)""".formatted(ChunkRows.OPENING))
                .bind("side", side.id())
                .bind("ids", partIds.toArray(String[]::new))
                .bind("content", includeContent)
                .map(row -> new StoredPart(
                        SqlColumns.text(row, "id"),
                        StoredPart.Progress.DONE,
                        ChunkRows.title(row),
                        ChunkRows.TYPE,
                        ChunkRows.summary(row),
                        row.get("content", String.class),
                        SqlColumns.integer(row, "chunks")))
                .all()
                .collectList();
    }

    /** Empty for a query without words, which matches nothing. */
    private Mono<List<IndexedWord>> wordsOf(String query) {
        return Mono.fromSupplier(() -> WordAnalysis.of(query))
                .subscribeOn(Schedulers.boundedElastic())
                .filter(found -> !found.isEmpty());
    }

    private Mono<List<Profile.Fact>> latest(PoolSide side, MetadataFilter filter, boolean notes, int limit) {
        var condition = new FilterSql(filter, "p.metadata");
        return database.sql("""
                        SELECT c.id, c.content, p.id AS part_id
                        FROM local_part p, LATERAL (
                            SELECT id, content FROM local_chunk WHERE part_seq = p.seq AND NOT forgotten
                            ORDER BY position LIMIT 1) c
                        WHERE p.side_id = :side AND p.is_note = :notes AND %s
                        ORDER BY p.seq DESC LIMIT :limit""".formatted(condition.condition()))
                .bindValues(condition.parameters())
                .bind("side", side.id())
                .bind("notes", notes)
                .bind("limit", limit)
                .map(row -> fact(row, ChunkRows.excerpt(SqlColumns.text(row, "content"))))
                .all()
                .collectList();
    }

    private static Profile.Fact fact(Readable row, String text) {
        return new Profile.Fact(SqlColumns.text(row, "id"), text, SqlColumns.text(row, "part_id"));
    }

    private static String order(ListRequest listing) {
        String column = switch (listing.sort()) {
            case CREATED_AT -> "p.created_at";
            case UPDATED_AT -> "p.updated_at";
            case POSITION -> "c.position";
        };
        return "%1$s %2$s, c.part_seq %2$s, c.position %2$s".formatted(column, listing.ascending() ? "ASC" : "DESC");
    }
}
