package dev.memgate.guard;

import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@code guards} section of a team's policy.
 *
 * @param patterns the team's own kinds of secret
 * @param skip rules for turns that are not worth keeping
 */
public record GuardPolicy(
        OnSecret secrets,
        List<TeamPattern> patterns,
        boolean privateSpans,
        boolean injectedBlocks,
        boolean dontRemember,
        boolean wrappers,
        List<TeamPattern> skip) {

    public static final GuardPolicy DEFAULT = read(JsonFields.of(Json.object(), "guards"));

    private static final int MAX_PATTERNS = 20;

    public enum OnSecret {
        REDACT,
        REFUSE,
        ALLOW
    }

    public static GuardPolicy read(JsonFields fields) {
        fields.only("secrets", "patterns", "privateSpans", "injectedBlocks", "dontRemember", "wrappers", "skip");
        return new GuardPolicy(
                fields.choice(
                        "secrets",
                        Map.of("redact", OnSecret.REDACT, "refuse", OnSecret.REFUSE, "allow", OnSecret.ALLOW),
                        OnSecret.REDACT),
                fields.objects("patterns", MAX_PATTERNS).stream()
                        .map(TeamPattern::read)
                        .toList(),
                fields.flag("privateSpans", true),
                fields.flag("injectedBlocks", true),
                fields.flag("dontRemember", true),
                fields.flag("wrappers", true),
                fields.objects("skip", MAX_PATTERNS).stream()
                        .map(TeamPattern::read)
                        .toList());
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object().put("secrets", secrets.name().toLowerCase(Locale.ROOT));
        json.putArray("patterns")
                .addAll(patterns.stream().map(TeamPattern::toJson).toList());
        json.put("privateSpans", privateSpans)
                .put("injectedBlocks", injectedBlocks)
                .put("dontRemember", dontRemember)
                .put("wrappers", wrappers);
        json.putArray("skip").addAll(skip.stream().map(TeamPattern::toJson).toList());
        return json;
    }
}
