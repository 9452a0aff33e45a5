package dev.memgate.agent.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.agent.RequestSubjects;
import dev.memgate.call.CallSubjects;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.SpaceNames;
import dev.memgate.pool.TagKind;
import java.util.List;

/** A tool call's arguments, with what the space that they name stands for. With none named, that is the caller's own. */
record McpArguments(JsonFields fields, SpaceNames.Meaning space) {

    /** No space is remembered between calls, so none can be shared between callers. */
    static String spaceName(JsonFields fields) {
        String tag = fields.optionalText("containerTag", TagKind.MAX_TAG_LENGTH);
        String namespace = fields.optionalText("namespace", TagKind.MAX_TAG_LENGTH);
        if (tag != null && namespace != null && !tag.equals(namespace)) {
            throw Problem.invalid("namespace", "must not differ from containerTag");
        }
        return tag != null ? tag : requireNonNullElse(namespace, TagKind.DEFAULT_TAG);
    }

    /** For a tool that takes one tag. A private pool that the caller already has under the very name comes first. */
    String tag() {
        return requireNonNullElse(space.ownTag(), space.tag());
    }

    List<String> tags() {
        return space.forReading();
    }

    CallSubjects subjects() {
        return new CallSubjects(
                space.tag().equals(TagKind.DEFAULT_TAG) ? List.of() : List.of(space.tag()),
                RequestSubjects.of(List.of(fields)).ids());
    }
}
