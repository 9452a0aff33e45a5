package dev.memgate.pool;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the shape of a tag says about it. */
public enum TagKind {
    DEFAULT(TagKind.DEFAULT_TAG, TagKind.DEFAULT_TAG),
    USER("_user_", "(omp|codex|opencode|cursor)_user_[0-9a-fA-F]{16}"),
    /** Personal, despite the word "project" in the tag. */
    PERSONAL_PATH("_project_", "(user|claudecode)_project_[0-9a-fA-F]{16}"),
    REPOSITORY("repo_", "repo_[A-Za-z0-9_]+__[0-9a-fA-F]{16}"),
    PATH("_project_", "(omp|codex|opencode|cursor)_project_[0-9a-fA-F]{16}"),
    OTHER("", "(?s).*");

    public static final String DEFAULT_TAG = "sm_project_default";
    public static final int MAX_TAG_LENGTH = 512;

    /** Words that every tag of the kind holds, so that most kinds are ruled out without their pattern. */
    private final String cue;

    private final Pattern shape;

    TagKind(String cue, String shape) {
        this.cue = cue;
        this.shape = Pattern.compile(shape);
    }

    public static TagKind of(@Nullable String tag) {
        if (tag == null) {
            return DEFAULT;
        }
        for (TagKind kind : values()) {
            if (tag.contains(kind.cue) && kind.shape.matcher(tag).matches()) {
                return kind;
            }
        }
        return OTHER;
    }

    public String regularExpression() {
        return shape.pattern();
    }

    /** Personal tags are resolved before pins are looked at, so a pin on one would never apply. */
    public boolean isPinnable() {
        return this == REPOSITORY || this == PATH || this == OTHER;
    }
}
