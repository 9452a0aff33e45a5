package dev.memgate.personal;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.incident.PartAnonymiser;
import dev.memgate.team.Member;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Takes what identifies a person out of the tables. Every method needs a transaction, and is safe to repeat. */
@Component
@RequiredArgsConstructor
class IdentifierEraser {
    private static final String NAMES = "SELECT unnest(former_names || name) AS text FROM member WHERE id = :id";
    private static final String ADDRESSES = """
            SELECT email FROM member WHERE id = :id AND email IS NOT NULL
            UNION SELECT email FROM verified_email WHERE member_id = :id""";

    private static final List<String> TABLES_OF_THEIR_OWN = List.of(
            "provider_grant",
            "browser_session",
            "device_grant",
            "device_guess",
            "verified_email",
            "role_grant",
            "tag_link",
            "tag_use");

    private static final List<Map.Entry<String, String>> COLUMNS_THAT_NAME_WHO_ACTED = List.of(
            Map.entry("quarantine", "created_by"),
            Map.entry("quarantine", "lifted_by"),
            Map.entry("purge", "created_by"),
            Map.entry("sweep", "created_by"),
            Map.entry("private_look", "created_by"),
            Map.entry("policy_version", "changed_by"),
            Map.entry("adoption", "created_by"),
            Map.entry("move", "created_by"));

    private static final List<String> TABLES_WITH_A_REASON = List.of("quarantine", "purge", "sweep", "private_look");

    private static final List<String> ACCESS = List.of(
            // A used link holds only a hash, and is how the gateway knows not to print another admin link.
            "DELETE FROM sign_in_link WHERE member_id = :id AND used_at IS NULL",
            "DELETE FROM invitation WHERE inviter_id = :id",
            "DELETE FROM token_client WHERE token_id IN (SELECT id FROM token WHERE member_id = :id)",
            """
            UPDATE token SET cli = '%1$s', machine = '%1$s', revoked_at = coalesce(revoked_at, now())
            WHERE member_id = :id AND (cli <> '%1$s' OR machine <> '%1$s' OR revoked_at IS NULL)""".formatted(PartAnonymiser.LABEL));

    /** A user tag hashes an email address, and leads to the same pool with any other hash. */
    private static final List<String> LEDGER = List.of(
            """
            UPDATE document SET custom_id = NULL, former_id_hash = NULL,
                tag = CASE WHEN deleted_at IS NOT NULL THEN '%s'
                           ELSE regexp_replace(tag, '^(omp|codex|opencode|cursor)_user_[0-9a-fA-F]{16}$',
                                               '\\1_user_0000000000000000') END,
                last_fingerprint = CASE WHEN deleted_at IS NULL THEN last_fingerprint ELSE '' END
            WHERE member_id = :id""".formatted(PartAnonymiser.LABEL),
            """
            UPDATE part SET cli = '%1$s', machine = '%1$s', source = NULL, fingerprint = '', retry_key = ''
            WHERE member_id = :id AND state IN ('DELETING', 'DELETED')""".formatted(PartAnonymiser.LABEL),
            """
            UPDATE move SET pool = 'private:tag:%s'
            WHERE pool LIKE 'private:tag:%%' AND id IN (SELECT move_id FROM pool WHERE member_id = :id)""".formatted(PartAnonymiser.LABEL),
            """
            UPDATE pool SET label = 'private:tag:%s-' || id
            WHERE member_id = :id AND label LIKE 'private:tag:%%'""".formatted(PartAnonymiser.LABEL),
            """
            WITH renamed AS (
                UPDATE side SET namespace = '%s-' || gen_random_uuid()
                WHERE member_id = :id AND adopted_from IS NOT NULL RETURNING id, namespace)
            UPDATE adoption SET namespace = renamed.namespace, undone_at = coalesce(undone_at, now())
            FROM renamed WHERE side_id = renamed.id""".formatted(PartAnonymiser.LABEL));

    private final DatabaseClient database;
    private final ChangeFeed changes;

    /** Leaves the person's row with only its id, to which the ledger and the audit log refer. */
    Mono<Void> removeProfile(UUID id) {
        String standIn = "Erased person " + id.toString().substring(0, 8);
        return texts(NAMES, id)
                .flatMap(names -> replaceAsActor(names, standIn))
                .then(texts(NAMES + " UNION " + ADDRESSES, id))
                .flatMap(mentions -> replaceInReasons(mentions, standIn))
                .then(removeAccess(id))
                .then(database.sql("""
                                UPDATE member SET name = :name, former_names = '{}', email = NULL, vouched_email = NULL,
                                    issuer = :issuer, subject = id::text, provider_groups = '{}', suspended = true
                                WHERE id = :id""")
                        .bind("name", standIn)
                        .bind("issuer", Member.ERASED_ISSUER)
                        .bind("id", id)
                        .then())
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    /** Roles, credentials, and what their agents said about themselves. */
    Mono<Void> removeAccess(UUID id) {
        return run(
                        TABLES_OF_THEIR_OWN.stream()
                                .map("DELETE FROM %s WHERE member_id = :id"::formatted)
                                .toList(),
                        id)
                .then(run(ACCESS, id));
    }

    /** Only once the stores have let go: an adopted namespace's name is what its deletes are addressed to. */
    Mono<Void> removeFromLedger(UUID id) {
        return run(LEDGER, id);
    }

    private Mono<Void> replaceAsActor(List<String> names, String standIn) {
        return Flux.fromIterable(COLUMNS_THAT_NAME_WHO_ACTED)
                .concatMap(column -> database.sql("UPDATE %s SET %2$s = :standIn WHERE %2$s = ANY(:names)"
                                .formatted(column.getKey(), column.getValue()))
                        .bind("standIn", standIn)
                        .bind("names", names.toArray(String[]::new))
                        .then())
                .then();
    }

    private Mono<Void> replaceInReasons(List<String> mentions, String standIn) {
        String alternatives = mentions.stream()
                .filter(text -> !text.isBlank())
                .map(text -> text.replaceAll("\\p{Punct}", "\\\\$0"))
                .collect(Collectors.joining("|"));
        return Flux.fromIterable(alternatives.isEmpty() ? List.<String>of() : TABLES_WITH_A_REASON)
                .concatMap(table -> database.sql(
                                "UPDATE %s SET reason = regexp_replace(reason, :words, :standIn, 'gi') WHERE reason ~* :words"
                                        .formatted(table))
                        .bind("words", "(?<![[:alnum:]])(?:" + alternatives + ")(?![[:alnum:]])")
                        .bind("standIn", standIn)
                        .then())
                .then();
    }

    private Mono<List<String>> texts(String query, UUID id) {
        return database.sql(query)
                .bind("id", id)
                .map(row -> SqlColumns.text(row, "text"))
                .all()
                .collectList();
    }

    private Mono<Void> run(List<String> statements, UUID id) {
        return Flux.fromIterable(statements)
                .concatMap(statement -> database.sql(statement).bind("id", id).then())
                .then();
    }
}
