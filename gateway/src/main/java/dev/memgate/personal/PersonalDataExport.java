package dev.memgate.personal;

import dev.memgate.access.Investigator;
import dev.memgate.audit.AuditQuery;
import dev.memgate.audit.AuditSearch;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.database.SqlColumns;
import dev.memgate.incident.SharedWritings;
import dev.memgate.input.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that is held about a person, as an admin may see it. So it has no credential, and of a private document no text,
 * metadata, custom id, size or fingerprint.
 */
@Component
@RequiredArgsConstructor
public class PersonalDataExport {
    private static final int DOCUMENTS_PER_QUERY = 100;

    /** Each line's type, and the query whose columns are its keys. */
    private static final List<Map.Entry<String, String>> RECORDS = List.of(
            Map.entry("person", """
                    SELECT id, name, former_names AS "formerNames", email, issuer, subject, provider_groups AS groups,
                           ARRAY(SELECT email FROM verified_email WHERE member_id = :id) AS "verifiedEmails",
                           suspended, lapsed, created_at AS "createdAt",
                           (SELECT checked_at FROM provider_grant WHERE member_id = :id) AS "refreshTokenUsedAt"
                    FROM member WHERE id = :id"""),
            Map.entry("directoryUser", """
                    SELECT u.id, external_id AS "externalId", active, attributes::json AS attributes, directory_groups AS groups
                    FROM scim_resource u JOIN member m ON m.id = member_id WHERE member_id = :id"""),
            Map.entry("role", """
                    SELECT DISTINCT t.name AS team, lower(role) AS role, by_rule AS "fromTeamsFile"
                    FROM held_role LEFT JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY 1, 2"""),
            Map.entry("session", """
                    SELECT created_at AS "createdAt", seen_at AS "seenAt"
                    FROM browser_session WHERE member_id = :id ORDER BY 1"""),
            Map.entry("token", """
                    SELECT k.id, t.name AS team, cli, machine, k.created_at AS "createdAt", expires_at AS "expiresAt",
                           last_used_at AS "lastUsedAt", revoked_at AS "revokedAt", client_version AS "clientVersion",
                           source, last_mismatch_source AS "lastMismatchSource", client, hooks_version AS "hooksVersion"
                    FROM token k JOIN team t ON t.id = team_id LEFT JOIN token_client ON token_id = k.id
                    WHERE member_id = :id ORDER BY k.created_at"""),
            Map.entry("deviceLogin", """
                    SELECT client_id AS client, machine, address, expires_at AS "expiresAt"
                    FROM device_grant WHERE member_id = :id"""),
            Map.entry("oauthConsent", """
                    SELECT machine, redirect_uri AS redirect, expires_at AS "expiresAt" FROM oauth_code WHERE member_id = :id"""),
            Map.entry("issued", """
                    SELECT 'token' AS kind, id, created_at AS "createdAt" FROM token WHERE issuer_id = :id
                    UNION ALL SELECT 'jobRule', id, created_at FROM job_rule WHERE issuer_id = :id ORDER BY 3"""),
            Map.entry("invitation", """
                    SELECT t.name AS team, lower(role) AS role, label, expires_at AS "expiresAt"
                    FROM invitation JOIN team t ON t.id = team_id WHERE inviter_id = :id"""),
            Map.entry("link", """
                    SELECT t.name AS team, tag, repository_tag AS "repositoryTag"
                    FROM tag_link JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY 1, 2"""),
            Map.entry("repositoryChoice", """
                    SELECT t.name AS team, tag
                    FROM repository_choice JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY 1, 2"""),
            Map.entry("flag", """
                    SELECT document_id AS "documentId", lower(kind) AS kind, reason, created_at AS "createdAt"
                    FROM flag WHERE member_id = :id ORDER BY created_at"""),
            Map.entry("noteUse", """
                    SELECT day, sum(recalls) AS recalls FROM note_use WHERE member_id = :id GROUP BY day ORDER BY day"""),
            Map.entry("tagUse", """
                    SELECT t.name AS team, tag, reads, writes, last_used_at AS "lastUsedAt"
                    FROM tag_use JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY 1, 2"""),
            Map.entry("writeUsage", """
                    SELECT t.name AS team, day, bytes
                    FROM write_usage JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY 1, 2"""),
            Map.entry("privateSide", """
                    SELECT t.name AS team, p.label AS pool, coalesce(s.adopted_from, p.store) AS store,
                           CASE WHEN s.adopted_from IS NOT NULL THEN s.namespace END AS "adoptedNamespace"
                    FROM side s JOIN pool p ON p.id = s.pool_id JOIN team t ON t.id = s.team_id
                    WHERE s.member_id = :id ORDER BY s.id"""),
            Map.entry("privateLook", """
                    SELECT t.name AS team, lower(kind) AS kind, document_id AS "documentId", reason,
                           created_by AS "createdBy", l.created_at AS "createdAt"
                    FROM private_look l JOIN team t ON t.id = team_id WHERE member_id = :id ORDER BY l.created_at"""),
            Map.entry("legalHold", """
                    SELECT reason, created_at AS "createdAt" FROM legal_hold WHERE member_id = :id"""),
            Map.entry("quarantine", """
                    SELECT id, document_id AS "documentId", token_id AS "tokenId", reason, created_by AS "createdBy",
                           created_at AS "createdAt", lifted_at AS "liftedAt"
                    FROM quarantine WHERE token_id IN (SELECT id FROM token WHERE member_id = :id)
                        OR document_id IN (SELECT id FROM document WHERE member_id = :id) ORDER BY created_at"""));

    private static final String DOCUMENTS = """
            SELECT d.id, t.name AS team, l.label AS pool, s.member_id IS NULL AS shared, lower(d.kind) AS kind,
                   d.created_at AS "createdAt", d.deleted_at AS "deletedAt",
                   CASE WHEN d.member_id = :id THEN d.tag END AS tag,
                   CASE WHEN d.member_id = :id AND s.member_id IS NULL THEN d.custom_id END AS "customId",
                   CASE WHEN d.member_id = :id AND s.member_id IS NULL THEN d.metadata END AS metadata,
                   ARRAY(SELECT json_build_object('partId', p.id, 'tokenId', token_id, 'cli', cli, 'machine', machine,
                             'source', source, 'requestId', request_id, 'state', lower(state), 'createdAt', p.created_at)
                         FROM part p WHERE document_id = d.id AND p.member_id = :id ORDER BY number) AS writes
            FROM document d JOIN side s ON s.id = d.side_id JOIN pool l ON l.id = s.pool_id JOIN team t ON t.id = d.team_id
            WHERE d.id = ANY(:documents) ORDER BY d.sequence""";

    private final DatabaseClient database;
    private final SharedWritings writings;
    private final AuditSearch events;

    /**
     * Objects that each have a {@code type}. The last is {@code end}, so a file that was cut off can be told.
     *
     * @param reader gives the admin as the investigator of a team, by its id
     */
    public Flux<ObjectNode> of(UUID personId, Function<UUID, Mono<Investigator>> reader) {
        return Flux.concat(
                Flux.fromIterable(RECORDS).concatMap(kind -> lines(kind.getKey(), select(kind.getValue(), personId))),
                documentIds(personId)
                        .buffer(DOCUMENTS_PER_QUERY)
                        .concatMap(ids -> lines(
                                "document", select(DOCUMENTS, personId).bind("documents", ids.toArray(String[]::new)))),
                writings.sharedBy(personId, reader).map(writing -> line("text", Json.MAPPER.valueToTree(writing))),
                events(personId.toString()).map(event -> line("event", event)),
                Mono.fromSupplier(() -> line("end", Json.object())));
    }

    /** An owner can also have written in a teammate's document. */
    private Flux<String> documentIds(UUID personId) {
        return database.sql("""
                        SELECT id FROM document WHERE id IN (
                            SELECT id FROM document WHERE member_id = :id
                            UNION SELECT document_id FROM part WHERE member_id = :id)
                        ORDER BY sequence""")
                .bind("id", personId)
                .mapValue(String.class)
                .all()
                .collectList()
                .flatMapIterable(ids -> ids);
    }

    /** What they did, then what others did to them. */
    private Flux<ObjectNode> events(String personId) {
        return Flux.concat(
                search(AuditSearchTerm.MEMBER, personId).filter(event -> isBy(event, personId)),
                search(AuditSearchTerm.DOCUMENT, personId).filter(event -> !isBy(event, personId)));
    }

    private Flux<ObjectNode> search(AuditSearchTerm term, String value) {
        return Flux.defer(() -> events.all(AuditQuery.ALL.with(term, value))).flatMapIterable(page -> page, 1);
    }

    private static boolean isBy(ObjectNode event, String personId) {
        return event.path("memberId").asString("").equals(personId);
    }

    private DatabaseClient.GenericExecuteSpec select(String query, UUID personId) {
        return database.sql("SELECT to_json(found)::text AS line FROM (" + query + ") found")
                .bind("id", personId);
    }

    /** Collected first, so that a slow download holds no connection. */
    private static Flux<ObjectNode> lines(String type, DatabaseClient.GenericExecuteSpec query) {
        return query.map(row -> line(type, (ObjectNode) SqlColumns.json(row, "line")))
                .all()
                .collectList()
                .flatMapIterable(lines -> lines);
    }

    private static ObjectNode line(String type, ObjectNode fields) {
        return Json.object().put("type", type).setAll(fields);
    }
}
