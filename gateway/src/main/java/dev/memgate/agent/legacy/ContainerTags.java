package dev.memgate.agent.legacy;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.TagKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads {@code containerTag} and {@code containerTags}, which most legacy routes take either of. */
final class ContainerTags {

    static final String DEFAULT = TagKind.DEFAULT_TAG;

    private static final int MAX_TAGS = 20;

    private ContainerTags() {}

    /** The default tag when the body names none. */
    static List<String> forReading(JsonFields body) {
        List<String> tags = named(body);
        return tags.isEmpty() ? List.of(DEFAULT) : tags;
    }

    /** A document lies in one pool, and choosing among several could show it to the wrong people. */
    static String one(JsonFields body, String fallback) {
        List<String> tags = named(body);
        if (tags.size() > 1) {
            throw Problem.invalid(body.path("containerTags"), "must name one tag on this route");
        }
        return tags.isEmpty() ? fallback : tags.get(0);
    }

    static String one(JsonFields body) {
        return one(body, DEFAULT);
    }

    static List<String> named(JsonFields body) {
        Set<String> tags = new LinkedHashSet<>();
        String one = body.optionalText("containerTag", TagKind.MAX_TAG_LENGTH);
        if (one != null) {
            tags.add(one);
        }
        tags.addAll(body.texts("containerTags", MAX_TAGS, TagKind.MAX_TAG_LENGTH));
        return List.copyOf(tags);
    }
}
