package dev.memgate.identity.scim;

import dev.memgate.database.SqlParameters;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The tables of users and groups. Every change needs a transaction that holds {@link ProvisionedPeople#lock}. */
@Component
@RequiredArgsConstructor
class ScimResources {
    private static final String SELECT = """
            SELECT r.*, ARRAY(SELECT user_id FROM scim_membership WHERE group_id = r.id ORDER BY 1) AS members
            FROM scim_resource r WHERE type = :type AND name IS NOT NULL
            """;

    private final DatabaseClient database;
    private final Clock clock;

    Mono<ScimResource> find(ScimType type, UUID id) {
        return database.sql(SELECT + "AND id = :id")
                .bind("type", type.name())
                .bind("id", id)
                .mapProperties(ScimResource.class)
                .one();
    }

    /** Those that could match, oldest first, so that a page keeps its place while others are added. */
    Flux<ScimResource> candidates(ScimType type, ScimQuery query) {
        return database.sql(
                        SELECT
                                + "AND (:name = '' OR name = :name) AND (:external = '' OR external_id = :external) ORDER BY created_at, id")
                .bind("type", type.name())
                .bind("name", NameRules.fold(query.required(type.nameAttribute())))
                .bind("external", query.required("externalId"))
                .mapProperties(ScimResource.class)
                .all();
    }

    /** Adds or replaces the resource. A member that is no user, such as a nested group, is left out. */
    Mono<ScimResource> save(ScimType type, UUID id, ScimDraft draft) {
        return database.sql("""
                INSERT INTO scim_resource
                VALUES (:id, :type, :name, :external, :keys, :label, :active, :attributes, NULL, :now, :now)
                ON CONFLICT (id) DO UPDATE SET name = :name, external_id = :external, keys = :keys, label = :label,
                    active = :active, attributes = :attributes, modified_at = :now""")
                .bind("id", id)
                .bind("type", type.name())
                .bind("name", draft.name())
                .bind("external", SqlParameters.nullable(draft.externalId(), String.class))
                .bind("keys", SqlParameters.texts(draft.keys()))
                .bind("label", draft.label())
                .bind("active", draft.active())
                .bind("attributes", draft.attributes())
                .bind("now", clock.instant())
                .then()
                .onErrorMap(
                        DuplicateKeyException.class,
                        taken -> Problem.inField(CallError.CONFLICT, type.nameAttribute(), "is already in use"))
                .then(type == ScimType.GROUP ? setMembers(id, draft.members()) : Mono.empty())
                .then(find(type, id));
    }

    private Mono<Void> setMembers(UUID group, List<UUID> users) {
        return database.sql("""
                WITH gone AS (DELETE FROM scim_membership WHERE group_id = :group AND user_id NOT IN (SELECT unnest(:users)))
                INSERT INTO scim_membership
                SELECT :group, id FROM scim_resource WHERE id IN (SELECT unnest(:users)) AND type = 'USER' AND name IS NOT NULL
                ON CONFLICT DO NOTHING""")
                .bind("group", group)
                .bind("users", users.toArray(UUID[]::new))
                .then();
    }

    /** Of a user who has signed in, only the link to that person stays, inactive. */
    Mono<Void> delete(UUID id) {
        return Flux.just(
                        "DELETE FROM scim_membership WHERE user_id = :id",
                        "DELETE FROM scim_resource WHERE id = :id AND member_id IS NULL",
                        "UPDATE scim_resource SET name = NULL, keys = '{}', label = '', active = false, attributes = '{}' WHERE id = :id")
                .concatMap(statement -> database.sql(statement).bind("id", id).then())
                .then();
    }
}
