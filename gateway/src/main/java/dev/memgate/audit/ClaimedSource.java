package dev.memgate.audit;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A client's {@code x-sm-source} claim, read as a CLI and perhaps a machine: {@code codex-macbook}.
 *
 * @param machine null when the claim is only the name of a CLI
 */
public record ClaimedSource(String cli, @Nullable String machine) {

    /** Each CLI with its family. CLIs of one family share a plugin, and so send each other's names. */
    private static final Map<String, String> FAMILIES = Map.of(
            "omp", "codex",
            "codex", "codex",
            "claude-code", "claude-code",
            "dsh", "claude-code",
            "opencode", "opencode",
            "openclaw", "openclaw",
            "moltbot", "moltbot",
            "cursor", "cursor");

    /** Whether the claim names another CLI family than a token with this label belongs to. */
    public static boolean contradicts(String claim, String tokenCli) {
        ClaimedSource source = parse(claim);
        return source != null && !source.fits(tokenCli);
    }

    /** Null for a claim of any other form. */
    static @Nullable ClaimedSource parse(String claim) {
        for (String cli : FAMILIES.keySet()) {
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
        return label.equals("any")
                || (labelled != null && Objects.equals(FAMILIES.get(labelled.cli()), FAMILIES.get(cli)));
    }
}
