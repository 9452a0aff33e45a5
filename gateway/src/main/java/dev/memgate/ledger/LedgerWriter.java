package dev.memgate.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Writes to the ledger. Every method belongs inside the transaction that also queues and audits the change. */
@Component
@RequiredArgsConstructor
public class LedgerWriter {

    private static final int LOCKS_PER_MEMBER = 64;

    /** Writes an entry under the names of its table's columns. */
    private static final JsonMapper ROWS = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private final DatabaseClient database;

    /** Something that only one member's writes can have in common, such as a custom id. */
    public record Key(UUID memberId, String text) {}

    /** Makes writes that share a key take turns. A member's locks are few, and all are taken in one order. */
    public Mono<Void> takeTurns(Collection<Key> keys) {
        Long[] locks = keys.stream()
                .map(key -> ((long) key.memberId.hashCode() << Integer.SIZE)
                        + Math.floorMod(key.text.hashCode(), LOCKS_PER_MEMBER))
                .distinct()
                .sorted()
                .toArray(Long[]::new);
        return database.sql("SELECT count(pg_advisory_xact_lock(CAST(n >> 32 AS integer), CAST(n & 65535 AS integer)))"
                        + " FROM unnest(:locks) n")
                .bind("locks", locks)
                .then();
    }

    /** Locks the members' documents with these custom ids, on any side. */
    public Flux<DocumentEntry> lockByCustomId(List<Key> customIds) {
        if (customIds.isEmpty()) {
            return Flux.empty();
        }
        return database.sql("""
                        SELECT * FROM document WHERE deleted_at IS NULL AND id = ANY (ARRAY(
                            SELECT found.id FROM unnest(:members, :ids) AS wanted (member_id, custom_id), LATERAL (
                                SELECT id FROM document WHERE member_id = wanted.member_id
                                    AND custom_id = wanted.custom_id AND deleted_at IS NULL OFFSET 0) found))
                        ORDER BY id FOR NO KEY UPDATE""")
                .bind("members", customIds.stream().map(Key::memberId).toArray(UUID[]::new))
                .bind("ids", customIds.stream().map(Key::text).toArray(String[]::new))
                .map(DocumentEntry::read)
                .all();
    }

    /** Locks those of the documents that are still there. */
    public Flux<DocumentEntry> lock(Collection<String> ids) {
        return database.sql(
                        "SELECT * FROM document WHERE id = ANY(:ids) AND deleted_at IS NULL ORDER BY id FOR NO KEY UPDATE")
                .bind("ids", SqlParameters.texts(ids))
                .map(DocumentEntry::read)
                .all();
    }

    /**
     * Recent parts with one of these retry keys, deleted ones too, as which those that a patch replaces count. Each fingerprint is looked up by itself, or the
     * planner would go through all that was written since.
     */
    public Flux<PartEntry> writtenSince(Instant since, Collection<String> fingerprints, Collection<String> retryKeys) {
        return database.sql("""
                        SELECT found.*, EXISTS (SELECT FROM replacement
                            WHERE document_id = found.document_id AND memory_id IS NULL AND first_part > found.number) AS replaced
                        FROM (SELECT DISTINCT unnest(:fingerprints) AS fingerprint) wanted, LATERAL (
                            SELECT * FROM part WHERE fingerprint = wanted.fingerprint AND created_at > (SELECT :since) OFFSET 0) found
                        WHERE retry_key = ANY(:keys) ORDER BY created_at""")
                .bind("keys", SqlParameters.texts(retryKeys))
                .bind("fingerprints", SqlParameters.texts(fingerprints))
                .bind("since", since)
                .map(row -> SqlColumns.flag(row, "replaced")
                        ? PartEntry.read(row).withState(PartState.DELETING)
                        : PartEntry.read(row))
                .all();
    }

    /** Parts of any age that were stored under one of these clients' keys, deleted ones too. */
    public Flux<PartEntry> writtenUnder(Collection<String> retryKeys) {
        if (retryKeys.isEmpty()) {
            return Flux.empty();
        }
        return database.sql("SELECT * FROM part WHERE retry_key LIKE '" + PartEntry.CLIENT_KEY
                        + "%' AND retry_key = ANY(:keys)")
                .bind("keys", SqlParameters.texts(retryKeys))
                .map(PartEntry::read)
                .all();
    }

    public Mono<Void> save(Collection<DocumentEntry> documents, List<PartEntry> parts) {
        return database.sql("""
                        WITH documents AS (
                            INSERT INTO document (id, team_id, side_id, member_id, custom_id, tag, kind, metadata, removals,
                                                  last_part, last_length, last_fingerprint, created_at, updated_at)
                            SELECT id, team_id, side_id, member_id, custom_id, tag, kind, metadata, removals,
                                   last_part, last_length, last_fingerprint, created_at, updated_at
                            FROM jsonb_populate_recordset(NULL::document, CAST(:documents AS jsonb))
                            ON CONFLICT (id) DO UPDATE SET kind = excluded.kind, metadata = excluded.metadata,
                                removals = excluded.removals, last_part = excluded.last_part,
                                last_length = excluded.last_length, last_fingerprint = excluded.last_fingerprint,
                                updated_at = excluded.updated_at)
                        INSERT INTO part SELECT * FROM jsonb_populate_recordset(NULL::part, CAST(:parts AS jsonb))""")
                .bind("documents", ROWS.writeValueAsString(documents))
                .bind("parts", ROWS.writeValueAsString(parts))
                .then();
    }

    /** A trigger keeps the custom id as a hash, for {@link CustomIdHistory}. */
    public Mono<Void> markDeleted(Collection<String> documentIds, Instant now) {
        return forgetTurns(documentIds)
                .then(database.sql("""
                        UPDATE document SET deleted_at = :now, metadata = '{}', custom_id = NULL
                        WHERE id = ANY(:ids) AND deleted_at IS NULL""")
                        .bind("now", now)
                        .bind("ids", SqlParameters.texts(documentIds))
                        .then());
    }

    /** Those of the marks that the documents hold, by document id. */
    public Mono<Map<String, Set<String>>> heldTurns(Collection<String> documentIds, Collection<String> marks) {
        if (documentIds.isEmpty() || marks.isEmpty()) {
            return Mono.fromSupplier(HashMap::new);
        }
        return database.sql("SELECT * FROM conversation_turn WHERE document_id = ANY(:ids) AND mark = ANY(:marks)")
                .bind("ids", SqlParameters.texts(documentIds))
                .bind("marks", SqlParameters.texts(marks))
                .map(row -> Map.entry(SqlColumns.text(row, "document_id"), SqlColumns.text(row, "mark")))
                .all()
                .collect(
                        HashMap::new,
                        (held, row) -> held.computeIfAbsent(row.getKey(), id -> new HashSet<>())
                                .add(row.getValue()));
    }

    /** Each entry is a document's id and a mark. */
    public Mono<Void> saveTurns(List<Map.Entry<String, String>> turns) {
        return turns.isEmpty()
                ? Mono.empty()
                : database.sql(
                                "INSERT INTO conversation_turn SELECT * FROM unnest(:ids, :marks) ON CONFLICT DO NOTHING")
                        .bind("ids", turns.stream().map(Map.Entry::getKey).toArray(String[]::new))
                        .bind("marks", turns.stream().map(Map.Entry::getValue).toArray(String[]::new))
                        .then();
    }

    public Mono<Void> forgetTurns(Collection<String> documentIds) {
        return documentIds.isEmpty()
                ? Mono.empty()
                : database.sql("DELETE FROM conversation_turn WHERE document_id = ANY(:ids)")
                        .bind("ids", SqlParameters.texts(documentIds))
                        .then();
    }

    /** For a document whose latest write is gone, so that a write which repeats it is stored whole. */
    public Mono<Void> forgetLastWrite(String documentId) {
        return database.sql("UPDATE document SET last_length = 0 WHERE id = :id")
                .bind("id", documentId)
                .then();
    }

    /** Notes that the first attempts of these writes have arrived. */
    public Mono<Void> caughtUp(Collection<String> partIds) {
        return partIds.isEmpty()
                ? Mono.empty()
                : database.sql("UPDATE part SET overtook = NULL WHERE id = ANY(:ids)")
                        .bind("ids", SqlParameters.texts(partIds))
                        .then();
    }

    /** Gives the ids of those memories that were not forgotten already. */
    public Flux<String> markForgotten(PoolSide side, List<ForgottenMemory> memories) {
        return database.sql("""
                        INSERT INTO forgotten_memory (side_id, memory_id, part_id)
                        SELECT :side, id, nullif(part, '') FROM unnest(:ids, :parts) AS given (id, part) ORDER BY id
                        ON CONFLICT DO NOTHING RETURNING memory_id""")
                .bind("side", side.id())
                .bind("ids", memories.stream().map(ForgottenMemory::idInStore).toArray(String[]::new))
                .bind(
                        "parts",
                        memories.stream()
                                .map(memory -> requireNonNullElse(memory.partId(), ""))
                                .toArray(String[]::new))
                .map(row -> SqlColumns.text(row, "memory_id"))
                .all();
    }
}
