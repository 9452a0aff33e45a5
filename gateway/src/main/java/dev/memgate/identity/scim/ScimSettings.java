package dev.memgate.identity.scim;

import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Provisioning by a directory.
 *
 * @param token the bearer token with which a directory calls {@code /scim/v2}, of at least 32 characters. SCIM is off
 *     without it
 */
@ConfigurationProperties("memgate.scim")
public record ScimSettings(@Nullable String token) {
    public ScimSettings {
        BadSetting.unless(
                token == null || token.length() >= 32,
                "MEMGATE_SCIM_TOKEN",
                "must be at least 32 characters long, like the output of openssl rand -hex 32");
    }

    public boolean isOn() {
        return token != null;
    }

    @Override
    public String toString() {
        return "ScimSettings";
    }
}
