package dev.memgate.identity;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.With;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/**
 * What a new token is for.
 *
 * @param client what an OAuth client calls itself
 * @param lifetime null for the gateway's usual one
 * @param issuerId the person who issues a service account's token
 */
@With
public record TokenTerms(
        String cli,
        String machine,
        TokenKind kind,
        @Nullable String client,
        @Nullable Duration lifetime,
        boolean recallOnly,
        @Nullable UUID issuerId) {

    private static final Pattern LIFETIME = Pattern.compile("[1-9]\\d{0,8}[smhd]");

    public static TokenTerms of(String cli, String machine) {
        return new TokenTerms(cli, machine, TokenKind.RENEWABLE, null, null, false, null);
    }

    public TokenTerms forOAuthClient(String name) {
        return withKind(TokenKind.OAUTH).withClient(name);
    }

    /** A token that cannot be renewed. */
    public TokenTerms endingAfter(Duration time) {
        return withKind(TokenKind.FIXED).withLifetime(time);
    }

    /** As the API spells it. */
    public static String access(boolean recallOnly) {
        return recallOnly ? "recall" : "write";
    }

    /** Reads the key {@code access}. */
    public static boolean readRecallOnly(JsonFields body, boolean fallback) {
        return body.choice("access", Map.of(access(true), true, access(false), false), fallback);
    }

    /** Reads the key {@code expiresIn}, which is null when absent. A bare number is refused, since its unit would be a guess. */
    public static @Nullable Duration readLifetime(JsonFields body, Duration longest) {
        if (!body.has("expiresIn")) {
            return null;
        }
        String text = NameRules.fold(body.raw("expiresIn").asString("")).replace(" ", "");
        if (!LIFETIME.matcher(text).matches()) {
            throw Problem.invalid("expiresIn", "must be a number with s, m, h or d after it, such as 15m");
        }
        Duration lifetime = DurationStyle.SIMPLE.parse(text);
        if (lifetime.compareTo(longest) > 0) {
            ChronoUnit unit = Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS)
                    .filter(whole -> longest.equals(longest.truncatedTo(whole)))
                    .findFirst()
                    .orElse(ChronoUnit.SECONDS);
            throw Problem.invalid("expiresIn", "must be at most " + DurationStyle.SIMPLE.print(longest, unit));
        }
        return lifetime;
    }
}
