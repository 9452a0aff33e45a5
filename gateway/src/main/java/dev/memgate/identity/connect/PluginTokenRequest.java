package dev.memgate.identity.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.identity.browser.BrowserRequest;
import dev.memgate.team.NameRules;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * A plugin's request for a token.
 *
 * @param machine empty if the plugin named none
 * @param started when the browser first arrived with it
 */
record PluginTokenRequest(PluginCallback callback, String cli, String machine, Instant started) {

    /** After this, the Claude Code plugin has closed its port. */
    private static final Duration CLAUDE_CODE_WAITS = Duration.ofSeconds(25);

    private static final Pattern EPOCH_SECONDS = Pattern.compile("\\d{1,12}");

    static PluginTokenRequest read(BrowserRequest visit, Instant now) {
        PluginCallback callback = PluginCallback.parse(visit.code("callback"));
        String cli = TokenConsents.cli(visit.code("client"));
        // Plugins send the host's name after their own: "opencode - laptop".
        String machine = NameRules.tidy(visit.code("hostname")).replaceFirst("(?i)^" + Pattern.quote(cli) + " - ", "");
        String given = visit.code("started");
        Instant started = EPOCH_SECONDS.matcher(given).matches() ? Instant.ofEpochSecond(Long.parseLong(given)) : now;
        return new PluginTokenRequest(callback, cli, machine, started);
    }

    /** Whether the plugin will have given up by then. */
    boolean isAbandonedAt(Instant time) {
        return cli.equals("claude-code") && time.isAfter(started.plus(CLAUDE_CODE_WAITS));
    }

    /** Where to come back to after signing in. It leaves out what else plugins send, such as their directory. */
    String path() {
        return "/auth/connect?callback=%s&client=%s&hostname=%s&started=%d"
                .formatted(encode(callback.url()), encode(cli), encode(machine), started.getEpochSecond());
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
