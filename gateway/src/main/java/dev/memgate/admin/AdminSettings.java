package dev.memgate.admin;

import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Access for automation.
 *
 * @param token a bearer token for the admin API with an admin's rights, of at least 32 characters
 */
@ConfigurationProperties("memgate.admin")
public record AdminSettings(@Nullable String token) {

    private static final int MIN_TOKEN_LENGTH = 32;

    public AdminSettings {
        token = token == null || token.isBlank() ? null : token.strip();
        BadSetting.unless(
                token == null || token.length() >= MIN_TOKEN_LENGTH,
                "MEMGATE_ADMIN_TOKEN",
                "must be at least 32 characters long, like the output of openssl rand -hex 32");
    }

    @Override
    public String toString() {
        return "AdminSettings";
    }
}
