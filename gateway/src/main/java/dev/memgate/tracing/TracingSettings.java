package dev.memgate.tracing;

import dev.memgate.outbound.CollectorAddress;
import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The OTLP collector, if any.
 *
 * @param url where traces are sent over OTLP, such as {@code http://collector:4318/v1/traces}
 * @param authorization the {@code Authorization} header to send with traces
 * @param sample the share of calls that are traced, from 0 to 1
 */
@ConfigurationProperties("memgate.traces")
record TracingSettings(
        @Nullable String url,
        @Nullable String authorization,
        @DefaultValue("0.1") double sample) {
    private static final String PREFIX = "MEMGATE_TRACES_";

    TracingSettings {
        CollectorAddress.of(PREFIX, url, authorization);
        BadSetting.unless(sample >= 0 && sample <= 1, PREFIX + "SAMPLE", "must be from 0 to 1");
    }

    @Nullable
    CollectorAddress collector() {
        return CollectorAddress.of(PREFIX, url, authorization);
    }

    @Override
    public String toString() {
        return "TracingSettings";
    }
}
