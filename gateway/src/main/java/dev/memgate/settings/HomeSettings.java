package dev.memgate.settings;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The gateway's own files.
 *
 * @param home the directory for the embedded database and the generated secret
 */
@ConfigurationProperties("memgate")
record HomeSettings(@DefaultValue("~/.memgate") String home) {

    HomeSettings {
        // A shell expands the tilde, but an env file or a service unit does not.
        home = home.equals("~") || home.startsWith("~/") ? System.getProperty("user.home") + home.substring(1) : home;
        try {
            home = Path.of(home).toString();
        } catch (InvalidPathException e) {
            throw new BadSetting(
                    DataHome.VARIABLE, "is not a path here. If it has letters beyond ASCII, set LANG=C.UTF-8");
        }
    }
}
