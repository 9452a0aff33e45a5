package dev.memgate.identity.scim;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import dev.memgate.team.RoleRule;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a directory wants a resource to be, checked, with the parts that the gateway acts on picked out.
 *
 * @param name the unique name, folded
 * @param keys a user's addresses, or the names by which the teams file can give a group a role
 */
record ScimDraft(
        String name,
        @Nullable String externalId,
        List<String> keys,
        String label,
        boolean active,
        String attributes,
        List<UUID> members) {
    static final int MAX_NAME_LENGTH = 256;

    private static final int MAX_ATTRIBUTES_LENGTH = 16 * 1024;
    private static final int MAX_MEMBERS = 50_000;
    private static final int MAX_ADDRESSES = 20;

    /** The gateway's own, those kept in another place, and Okta's password, which is never kept. */
    private static final List<String> NOT_KEPT =
            List.of("id", "meta", "schemas", "groups", "members", "active", "password");

    /** A request that does not say whether a user is active leaves that as it was. */
    static ScimDraft read(ScimType type, ObjectNode sent, boolean wasActive) {
        JsonFields fields = JsonFields.of(sent, "");
        String name = fields.text(type.nameAttribute(), MAX_NAME_LENGTH);
        String externalId = fields.optionalText("externalId", MAX_NAME_LENGTH);
        boolean isUser = type == ScimType.USER;
        List<String> keys = isUser ? addresses(name, fields) : groupKeys(name, externalId);
        String label =
                NameRules.tidy(requireNonNullElse(fields.optionalText("displayName", MAX_ATTRIBUTES_LENGTH), name));
        return new ScimDraft(
                NameRules.fold(name),
                externalId,
                keys,
                label,
                !isUser || fields.flag("active", wasActive),
                attributes(sent),
                isUser ? List.of() : members(fields));
    }

    /** A group's own manager can often rename it, so a name must not pass for another group's object id. */
    private static List<String> groupKeys(String name, @Nullable String externalId) {
        Stream<String> byName =
                Stream.of(RoleRule.foldGroup(name)).filter(key -> externalId == null || NameRules.id(key) == null);
        return Stream.concat(byName, Stream.ofNullable(externalId).map(RoleRule::foldGroup))
                .toList();
    }

    /** Not a person's other addresses, which some directories let them type in themselves. */
    private static List<String> addresses(String userName, JsonFields fields) {
        Stream<String> official = fields.objects("emails", MAX_ADDRESSES).stream()
                .filter(email -> email.flag("primary", false)
                        || "work".equalsIgnoreCase(email.optionalText("type", MAX_NAME_LENGTH)))
                .flatMap(email -> Stream.ofNullable(email.optionalText("value", MAX_NAME_LENGTH)));
        return Stream.concat(official, Stream.of(userName))
                .map(RoleRule::foldEmail)
                .distinct()
                .toList();
    }

    private static List<UUID> members(JsonFields fields) {
        return fields.objects("members", MAX_MEMBERS).stream()
                .flatMap(member -> Stream.ofNullable(
                        NameRules.id(member.text("value", MAX_NAME_LENGTH).strip())))
                .distinct()
                .toList();
    }

    private static String attributes(ObjectNode sent) {
        ObjectNode kept = Json.object();
        sent.forEachEntry((name, value) -> {
            if (!value.isNull() && !NOT_KEPT.contains(name.toLowerCase(Locale.ROOT))) {
                kept.set(name, value);
            }
        });
        String json = kept.toString();
        if (json.length() > MAX_ATTRIBUTES_LENGTH) {
            throw Problem.of(
                    CallError.TOO_LARGE,
                    "The attributes are longer than %d characters. Map fewer of them."
                            .formatted(MAX_ATTRIBUTES_LENGTH));
        }
        return json;
    }
}
