package dev.memgate.admin.setup;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Teams, roles and policies as a file.
 *
 * @param file the path of the teams file, which is YAML of up to 3 MB and is applied at each start
 */
@ConfigurationProperties("memgate.teams")
record TeamsSettings(@Nullable String file) {

    TeamsSettings {
        file = file == null || file.isBlank() ? null : file.strip();
    }
}
