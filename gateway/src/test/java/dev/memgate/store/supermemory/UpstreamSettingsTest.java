package dev.memgate.store.supermemory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.EnvironmentVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;

class UpstreamSettingsTest {

    @TempDir
    private Path directory;

    @Test
    void withNoKeyThereIsNoUpstream() {
        assertThat(endpoints(Map.of())).isEmpty();
        assertThat(endpoints(Map.of("MEMGATE_UPSTREAM_URL", "http://127.0.0.1:6767")))
                .isEmpty();
    }

    @Test
    void namedUpstreamsTakeTheSameSettingsAsTheDefaultOne() throws IOException {
        Path keyFile = Files.writeString(directory.resolve("key"), "\uFEFFsm_two\r\n");

        List<UpstreamEndpoint> endpoints = endpoints(Map.of(
                "MEMGATE_UPSTREAM_KEY", "sm_one",
                "MEMGATE_UPSTREAMS_EU2_URL", "HTTP://127.0.0.1:6767/base/",
                "MEMGATE_UPSTREAMS_EU2_KEY_FILE", keyFile.toString(),
                "MEMGATE_UPSTREAMS_EU2_REQUESTS_PER_MINUTE", "90"));

        assertThat(endpoints)
                .containsExactly(
                        new UpstreamEndpoint("default", "https://api.supermemory.ai", "sm_one", null, 500),
                        new UpstreamEndpoint("eu2", "http://127.0.0.1:6767/base", "sm_two", keyFile.toString(), 90));
        assertThat(endpoints.toString()).doesNotContain("sm_");
    }

    @ParameterizedTest
    @CsvSource({
        "MEMGATE_UPSTREAM_URL, hunter2.example, MEMGATE_UPSTREAM_URL must be an http or https URL",
        "MEMGATE_UPSTREAM_URL, https://me:hunter2@example.com, MEMGATE_UPSTREAM_URL must be an http or https URL",
        "MEMGATE_UPSTREAM_URL, https://example.com?key=hunter2, MEMGATE_UPSTREAM_URL must be an http or https URL",
        "MEMGATE_UPSTREAM_URL, https://example.com:hunter2, MEMGATE_UPSTREAM_URL must be an http or https URL",
        "MEMGATE_UPSTREAM_URL, https://hunter2 .example, MEMGATE_UPSTREAM_URL is not a URL",
        "MEMGATE_UPSTREAM_KEY, Bearer hunter2, MEMGATE_UPSTREAM_KEY must hold one API key",
        "MEMGATE_UPSTREAM_KEY_FILE, hunter2, MEMGATE_UPSTREAM_KEY_FILE names a file that cannot be read",
        "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE, 0, MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE must be at least 1",
        "MEMGATE_UPSTREAMS_EU_URL, https://example.com, MEMGATE_UPSTREAMS_EU_KEY or MEMGATE_UPSTREAMS_EU_KEY_FILE is required",
        "MEMGATE_UPSTREAMS_LOCAL_KEY, hunter2, MEMGATE_UPSTREAMS_LOCAL_* needs another name"
    })
    void aWrongSettingIsNamedAndNotQuoted(String variable, String value, String complaint) {
        assertThatThrownBy(() -> endpoints(Map.of(variable, value)))
                .isInstanceOf(BadSetting.class)
                .hasMessageStartingWith(complaint)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anEmptyKeyFileDoesNotQuietlyMeanLocal() throws IOException {
        Path keyFile = Files.writeString(directory.resolve("key"), "\n");

        assertThatThrownBy(() -> endpoints(Map.of("MEMGATE_UPSTREAM_KEY_FILE", keyFile.toString())))
                .hasMessageStartingWith("MEMGATE_UPSTREAM_KEY_FILE must hold one API key");
    }

    private static List<UpstreamEndpoint> endpoints(Map<String, String> variables) {
        return Binder.get(EnvironmentVariables.toEnvironment(variables))
                .bindOrCreate("memgate", UpstreamSettings.class)
                .endpoints();
    }
}
