package dev.memgate.identity.scim;

import com.unboundid.scim2.common.Path;
import com.unboundid.scim2.common.exceptions.BadRequestException;
import com.unboundid.scim2.common.exceptions.ScimException;
import com.unboundid.scim2.common.messages.PatchOpType;
import com.unboundid.scim2.common.messages.PatchOperation;
import com.unboundid.scim2.common.utils.JsonUtils;
import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.team.NameRules;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies a PATCH. The library does the work; this turns what Entra and Okta really send into what it takes. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class ScimPatch {
    private static final int MAX_OPERATIONS = 1_000;
    private static final int MAX_PATH_LENGTH = 500;

    private final ScimType type;
    private final ObjectNode resource;

    /** Changes the resource in place, and answers with it. */
    static ObjectNode apply(ScimType type, ObjectNode request, ObjectNode resource) throws ScimException {
        var patch = new ScimPatch(type, resource);
        JsonFields fields = JsonFields.of(request, "");
        for (JsonFields operation : fields.atLeastOne("Operations", fields.objects("Operations", MAX_OPERATIONS))) {
            patch.apply(operation);
        }
        return resource;
    }

    private void apply(JsonFields operation) throws ScimException {
        operation.text("op", MAX_PATH_LENGTH);
        PatchOpType kind = operation.choice("op", PatchOpType.ADD);
        String path = operation.optionalText("path", MAX_PATH_LENGTH);
        if (path != null) {
            apply(kind, path, operation.raw("value"));
            return;
        }
        if (kind == PatchOpType.REMOVE) {
            throw BadRequestException.noTarget("A remove needs a path.");
        }
        // Entra's keys are whole paths here, such as name.familyName.
        JsonFields values = operation.object("value");
        for (String key : values.keys()) {
            apply(kind, InputText.cut(key, MAX_PATH_LENGTH), values.raw(key));
        }
    }

    private void apply(PatchOpType kind, String text, JsonNode value) throws ScimException {
        boolean wholeExtension = text.startsWith("urn:") && text.endsWith(":" + type.title());
        Path path = wholeExtension ? Path.root(text) : Path.fromString(type.withoutSchema(text));
        boolean noValue = value.isMissingNode() || JsonUtils.isNullNodeOrEmptyArray(value);
        try {
            if (kind == PatchOpType.REMOVE
                    && path.toString().equalsIgnoreCase("members")
                    && !value.isMissingNode()
                    && !value.isNull()) {
                removeMembers(value);
            } else if (kind == PatchOpType.REMOVE || (kind == PatchOpType.REPLACE && noValue)) {
                JsonUtils.removeValues(path, resource);
            } else if (!noValue) {
                // Entra also replaces what is not there yet, such as a first work address.
                boolean exists = JsonUtils.pathExists(path, resource);
                PatchOperation.create(exists ? kind : PatchOpType.ADD, path, value)
                        .apply(resource);
            }
        } catch (IllegalArgumentException unfit) {
            throw BadRequestException.invalidValue("A value does not fit its path.");
        }
    }

    /** Entra lists whom to remove in the value. Read by the RFC, that operation would empty the group. */
    private void removeMembers(JsonNode listed) {
        Set<String> leaving = (listed.isArray() ? listed.valueStream() : Stream.of(listed))
                .map(member -> (member.isObject() ? member.path("value") : member).asString(""))
                .map(NameRules::fold)
                .collect(Collectors.toSet());
        if (resource.path("members") instanceof ArrayNode members) {
            members.removeIf(member ->
                    leaving.contains(NameRules.fold(member.path("value").asString(""))));
        }
    }
}
