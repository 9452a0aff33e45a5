package dev.memgate.identity.oauth;

import dev.memgate.identity.Credentials;
import dev.memgate.identity.connect.PluginCallback;
import dev.memgate.identity.connect.TokenConsents;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a client said of itself when it registered. Its id is this record, encoded, so registering stores nothing and
 * a registration never lapses. The id needs no signature: anybody may register, and its redirects are checked at each use.
 *
 * @param instance tells apart clients that say the same
 */
record OAuthClient(String name, List<String> redirects, String instance) {
    static final int MAX_REDIRECTS = 8;
    static final int MAX_ID_LENGTH = 2_000;

    private static final String UNNAMED = "unnamed";

    /** Words in a client's name, each with the label that the gateway knows that CLI by. */
    private static final List<Map.Entry<String, String>> CLIS = List.of(
            Map.entry("claude code", "claude-code"),
            Map.entry("codex", "codex"),
            Map.entry("opencode", "opencode"),
            Map.entry("gemini", "gemini"),
            Map.entry("cursor", "cursor"));

    static OAuthClient register(@Nullable String name, List<String> redirects) {
        return new OAuthClient(label(name), redirects, Credentials.generate().substring(0, 16));
    }

    /** Empty if the id is none of the gateway's. */
    static Optional<OAuthClient> ofId(String id) {
        try {
            JsonFields fields = Json.body(Base64.getUrlDecoder().decode(id));
            return Optional.of(new OAuthClient(
                    label(fields.text("name", NameRules.MAX_LABEL_LENGTH * 2)),
                    fields.texts("redirects", MAX_REDIRECTS, MAX_ID_LENGTH),
                    fields.text("instance", MAX_ID_LENGTH)));
        } catch (IllegalArgumentException | Problem malformed) {
            return Optional.empty();
        }
    }

    String id() {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Json.MAPPER.writeValueAsBytes(this));
    }

    String cli() {
        String folded = NameRules.fold(name);
        return CLIS.stream()
                .filter(known -> folded.contains(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(TokenConsents.cli(name).replace(' ', '-'));
    }

    /** A program on a laptop takes whichever port is free, so a loopback address's port does not count (RFC 8252). */
    boolean registered(String redirect) {
        return redirects.stream()
                .map(PluginCallback::withoutPort)
                .anyMatch(PluginCallback.withoutPort(redirect)::equals);
    }

    private static String label(@Nullable String name) {
        String label = name == null ? "" : NameRules.tidy(name);
        return InputText.isBlank(label) ? UNNAMED : label;
    }
}
