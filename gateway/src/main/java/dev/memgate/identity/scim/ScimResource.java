package dev.memgate.identity.scim;

import com.unboundid.scim2.common.utils.JsonUtils;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A user or a group as it is stored.
 *
 * @param attributes the JSON that the directory sent, less a group's members
 * @param members the ids of a group's users
 */
record ScimResource(
        UUID id,
        ScimType type,
        boolean active,
        String attributes,
        List<UUID> members,
        Instant createdAt,
        Instant modifiedAt) {

    /** A tree in which names match in any letter case, as SCIM demands. */
    static ObjectNode tree(String json) {
        return (ObjectNode) JsonUtils.getObjectReader().readTree(json);
    }

    String location(String origin) {
        return origin + ScimType.ROOT + type.endpoint() + "/" + id;
    }

    ObjectNode toJson(String origin) {
        ObjectNode json = tree(attributes).put("id", id.toString());
        List<String> extensions = json.propertyNames().stream()
                .filter(name -> name.startsWith("urn:"))
                .toList();
        extensions.forEach(json.putArray("schemas").add(type.schema())::add);
        if (type == ScimType.USER) {
            json.put("active", active);
        } else {
            ArrayNode listed = json.putArray("members");
            members.forEach(member -> listed.addObject().put("value", member.toString()));
        }
        json.putObject("meta")
                .put("resourceType", type.title())
                .put("created", createdAt.toString())
                .put("lastModified", modifiedAt.toString())
                .put("location", location(origin));
        return json;
    }
}
