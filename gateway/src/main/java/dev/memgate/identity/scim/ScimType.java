package dev.memgate.identity.scim;

import java.util.regex.Pattern;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The two kinds of resource, each with the attribute that must be unique. */
@Getter
@RequiredArgsConstructor
enum ScimType {
    USER("User", "userName"),
    GROUP("Group", "displayName");

    static final String ROOT = "/scim/v2";

    private final String title;
    private final String nameAttribute;

    String endpoint() {
        return "/" + title + "s";
    }

    String schema() {
        return "urn:ietf:params:scim:schemas:core:2.0:" + title;
    }

    /** Takes this type's own schema off the paths in the text. The library would read it as an extension's. */
    String withoutSchema(String text) {
        return text.replaceAll("(?i)" + Pattern.quote(schema() + ":"), "");
    }
}
