package dev.memgate.operations;

import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Access for Prometheus.
 *
 * @param token the bearer token for {@code /metrics}, of at least 32 characters. Metrics are off without it
 */
@ConfigurationProperties("memgate.metrics")
record MetricsSettings(@Nullable String token) {

    static final String VARIABLE = "MEMGATE_METRICS_TOKEN";

    MetricsSettings {
        BadSetting.unless(
                token == null || token.length() >= 32,
                VARIABLE,
                "must be at least 32 characters long; openssl rand -hex 32 makes one");
    }

    @Override
    public String toString() {
        return "MetricsSettings";
    }
}
