package dev.memgate.secret;

import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The gateway's secret.
 *
 * @param secret the secret from which every key is derived, of at least 32 characters and the same on every replica.
 *     Without it one is generated in {@code MEMGATE_HOME}
 * @param previousSecret the secret that {@code MEMGATE_SECRET} replaces, for the one start that rotates it
 */
@ConfigurationProperties("memgate")
record SecretSettings(@Nullable String secret, @Nullable String previousSecret) {

    static final String VARIABLE = "MEMGATE_SECRET";
    static final String PREVIOUS_VARIABLE = "MEMGATE_PREVIOUS_SECRET";
    static final int MIN_LENGTH = 32;

    SecretSettings {
        BadSetting.unless(
                secret == null || secret.length() >= MIN_LENGTH,
                VARIABLE,
                "must be at least 32 characters long; openssl rand -hex 32 makes one");
    }

    /** One is never generated for a rotation, since a container would take the only copy with it. */
    static BadSetting nothingToRotateTo() {
        return new BadSetting(VARIABLE, "must be set to the secret that replaces " + PREVIOUS_VARIABLE);
    }

    @Override
    public String toString() {
        return "SecretSettings";
    }
}
