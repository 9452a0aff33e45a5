package dev.memgate.store.supermemory;

import dev.memgate.input.InputText;
import dev.memgate.settings.BadSetting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import lombok.extern.slf4j.Slf4j;

/** An upstream's API key. One that came from a file follows that file. */
@Slf4j
final class UpstreamKey {
    private static final Pattern KEY = Pattern.compile("[\\x21-\\x7E]{1,4096}");
    private static final int MAX_FILE_BYTES = 16_384;

    private final UpstreamEndpoint endpoint;
    private volatile String authorization;
    private volatile boolean unreadable;

    UpstreamKey(UpstreamEndpoint endpoint) {
        this.endpoint = endpoint;
        this.authorization = "Bearer " + endpoint.key();
    }

    String authorization() {
        return authorization;
    }

    /** It blocks. A file that is missing or holds no key, as while it is being replaced, leaves the key as it was. */
    void reload() {
        String file = endpoint.keyFile();
        if (file == null) {
            return;
        }
        try {
            String read = "Bearer " + read("The key file of upstream " + endpoint.name(), file);
            unreadable = false;
            if (!read.equals(authorization)) {
                authorization = read;
                log.info("Upstream {} has a new key from its file", endpoint.name());
            }
        } catch (BadSetting complaint) {
            if (!unreadable) {
                log.warn("{} The last key stays in use.", complaint.getMessage());
            }
            unreadable = true;
        }
    }

    static String read(String variable, String path) {
        try (InputStream file = Files.newInputStream(Path.of(path))) {
            return checked(
                    variable, InputText.decode(file.readNBytes(MAX_FILE_BYTES)).strip());
        } catch (IOException e) {
            throw new BadSetting(
                    variable,
                    "names a file that cannot be read as text (%s)"
                            .formatted(e.getClass().getSimpleName()));
        }
    }

    static String checked(String variable, String key) {
        BadSetting.unless(
                KEY.matcher(key).matches(), variable, "must hold one API key: printable ASCII with no spaces");
        return key;
    }
}
