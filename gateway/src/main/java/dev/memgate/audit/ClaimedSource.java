package dev.memgate.audit;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A client's {@code x-sm-source} claim, read as a CLI and perhaps a machine: {@code codex-macbook}.
 *
 * @param machine null when the claim is only the name of a CLI
 */
public record ClaimedSource(String cli, @Nullable String machine) {

    private static final List<String> CLIS =
            List.of("omp", "codex", "claude-code", "dsh", "opencode", "openclaw", "moltbot", "cursor");

    /** These use another CLI's plugin, so the two send each other's names. */
    private static final Map<String, String> PLUGINS = Map.of("omp", "codex", "dsh", "claude-code");

    /** Whether the claim names a CLI with another plugin than a token with this label is for. */
    public static boolean contradicts(String claim, String tokenCli) {
        ClaimedSource source = parse(claim);
        return source != null && !source.fits(tokenCli);
    }

    /** Null for a claim of any other form. */
    static @Nullable ClaimedSource parse(String claim) {
        for (String cli : CLIS) {
            if (claim.equalsIgnoreCase(cli)) {
                return new ClaimedSource(cli, null);
            }
            int machineAt = cli.length() + 1;
            if (claim.length() > machineAt && claim.regionMatches(true, 0, cli + "-", 0, machineAt)) {
                return new ClaimedSource(cli, claim.substring(machineAt));
            }
        }
        return null;
    }

    /** Whether a token with this CLI label could honestly make the claim. Labels are typed by people, so are read loosely. */
    boolean fits(String tokenCli) {
        String label =
                tokenCli.strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
        ClaimedSource labelled = parse(label.equals("claude") ? "claude-code" : label);
        // The first run's token is for any CLI.
        return label.equals("any") || (labelled != null && labelled.plugin().equals(plugin()));
    }

    private String plugin() {
        return PLUGINS.getOrDefault(cli, cli);
    }
}
