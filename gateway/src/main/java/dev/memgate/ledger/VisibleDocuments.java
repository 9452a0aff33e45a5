package dev.memgate.ledger;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.identity.Caller;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Page;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the documents that are neither deleted nor in quarantine. It checks no rights, so only access may use it. */
@Component
@RequiredArgsConstructor
public class VisibleDocuments {

    /** What agents can see of {@code document d}. */
    private static final String VISIBLE =
            "d.deleted_at IS NULL AND NOT EXISTS (SELECT FROM quarantined_document WHERE document_id = d.id)";

    /** A write of which nothing could be stored leaves a record, but nothing to list. */
    private static final String KEPT = VISIBLE + " AND d.side_id = ANY(:sides) AND d.last_part > 0";

    private static final String LISTED = KEPT
            + " AND NOT EXISTS (SELECT FROM current_version WHERE document_id = d.id AND successor_id IS NOT NULL)";

    private static final int MAX_TAGS = 10_000;

    public record TagUse(String tag, long documents, long memories, Instant createdAt, Instant updatedAt) {}

    private final DatabaseClient database;

    /** Those with one of these ids, and those of the caller's own with one as their custom id. */
    public Flux<DocumentEntry> named(Caller caller, Collection<String> ids) {
        return database.sql("SELECT * FROM document d WHERE " + VISIBLE
                        + " AND (d.id = ANY(:ids) OR (d.member_id = :member AND d.custom_id = ANY(:ids)))")
                .bind("member", caller.memberId())
                .bind("ids", SqlParameters.texts(ids))
                .map(DocumentEntry::read)
                .all();
    }

    /** With {@code notesOf}, notes come first, and the only transcripts are those that were written under one of these tags. */
    public Mono<Page<DocumentEntry>> page(List<PoolSide> sides, ListRequest listing, List<String> notesOf) {
        var filter = new FilterSql(listing.filter(), "d.metadata");
        String from = " FROM document d WHERE " + LISTED + " AND " + filter.condition()
                + " AND (cardinality(CAST(:tags AS text[])) = 0 OR d.kind = 'NOTE' OR d.tag = ANY(:tags))";
        String direction = listing.ascending() ? "ASC" : "DESC";
        String sort = listing.sort() == ListRequest.Sort.UPDATED_AT ? "d.updated_at" : "d.created_at";
        Mono<List<DocumentEntry>> items = database.sql("SELECT *" + from
                        + " ORDER BY %s%s %s, d.sequence %s"
                                .formatted(notesOf.isEmpty() ? "" : "d.kind <> 'NOTE', ", sort, direction, direction)
                        + " OFFSET :offset LIMIT :limit")
                .bindValues(filter.parameters())
                .bind("tags", SqlParameters.texts(notesOf))
                .bind("sides", PoolSide.ids(sides))
                .bind("offset", listing.offset())
                .bind("limit", listing.limit())
                .map(DocumentEntry::read)
                .all()
                .collectList();
        Mono<Long> total = database.sql("SELECT count(*) AS total" + from)
                .bindValues(filter.parameters())
                .bind("tags", SqlParameters.texts(notesOf))
                .bind("sides", PoolSide.ids(sides))
                .map(row -> SqlColumns.number(row, "total"))
                .one();
        return items.flatMap(found -> listing.offset() == 0 && found.size() < listing.limit()
                ? Mono.just(new Page<>(found, found.size()))
                : total.map(count -> new Page<>(found, count)));
    }

    /** Oldest first, superseded ones too. Starting after a document, deleted or not, skips nothing when others go meanwhile. */
    public Flux<DocumentEntry> after(List<PoolSide> sides, @Nullable String documentId, int limit) {
        return database.sql("SELECT * FROM document d WHERE " + KEPT + """
                         AND (CAST(:after AS text) IS NULL
                            OR (d.created_at, d.sequence) > (SELECT created_at, sequence FROM document WHERE id = :after))
                        ORDER BY d.created_at, d.sequence LIMIT :limit""")
                .bind("sides", PoolSide.ids(sides))
                .bind("after", SqlParameters.nullable(documentId, String.class))
                .bind("limit", limit)
                .map(DocumentEntry::read)
                .all();
    }

    /** Documents with a part that the store has not finished, newest first. */
    public Flux<DocumentEntry> unfinished(List<PoolSide> sides, int limit) {
        return database.sql("SELECT * FROM document d WHERE " + LISTED + " AND d.id IN (SELECT document_id FROM part"
                        + " WHERE side_id = ANY(:sides) AND state IN ('ACCEPTED', 'DELIVERED'))"
                        + " ORDER BY d.updated_at DESC LIMIT :limit")
                .bind("sides", PoolSide.ids(sides))
                .bind("limit", limit)
                .map(DocumentEntry::read)
                .all();
    }

    /** Documents that consist of exactly one write of the text with this fingerprint. */
    public Flux<DocumentEntry> consistingOf(List<PoolSide> sides, String fingerprint) {
        return database.sql("SELECT * FROM document d WHERE " + LISTED + """
                         AND d.id IN (SELECT document_id FROM part WHERE fingerprint = :fingerprint
                            AND state NOT IN ('DELETING', 'DELETED') AND id NOT IN (SELECT id FROM part_set_aside))
                         AND NOT EXISTS (SELECT FROM part WHERE document_id = d.id AND fingerprint <> :fingerprint
                            AND state NOT IN ('DELETING', 'DELETED') AND id NOT IN (SELECT id FROM part_set_aside))
                        LIMIT 100""")
                .bind("sides", PoolSide.ids(sides))
                .bind("fingerprint", fingerprint)
                .map(DocumentEntry::read)
                .all();
    }

    /** The oldest documents on these sides that the member wrote. */
    public Flux<DocumentEntry> writtenBy(UUID memberId, List<PoolSide> sides, int limit) {
        return database.sql("SELECT * FROM document d WHERE " + VISIBLE + " AND d.side_id = ANY(:sides)"
                        + " AND d.member_id = :member"
                        + " ORDER BY d.created_at LIMIT :limit")
                .bind("sides", PoolSide.ids(sides))
                .bind("member", memberId)
                .bind("limit", limit)
                .map(DocumentEntry::read)
                .all();
    }

    /** The tags under which the documents on these sides were written. */
    public Flux<TagUse> tags(List<PoolSide> sides) {
        return database.sql("""
                        SELECT d.tag, count(*) AS documents, min(d.created_at) AS created_at, max(d.updated_at) AS updated_at,
                               coalesce(sum((SELECT sum(memory_count) FROM part
                                             WHERE document_id = d.id AND state = 'PROCESSED')), 0) AS memories
                        FROM document d WHERE\s""" + LISTED + " GROUP BY d.tag ORDER BY max(d.updated_at) DESC, d.tag LIMIT " + MAX_TAGS)
                .bind("sides", PoolSide.ids(sides))
                .mapProperties(TagUse.class)
                .all();
    }

    /** The sides' ids, the one with the newest document first. */
    public Flux<Long> newestFirst(List<PoolSide> sides) {
        return database.sql("""
                        SELECT side FROM unnest(:sides) side
                        ORDER BY (SELECT max(created_at) FROM document WHERE side_id = side AND deleted_at IS NULL) DESC NULLS LAST""")
                .bind("sides", PoolSide.ids(sides))
                .map(row -> SqlColumns.number(row, "side"))
                .all();
    }
}
