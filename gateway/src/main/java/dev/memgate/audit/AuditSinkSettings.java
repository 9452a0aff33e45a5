package dev.memgate.audit;

import dev.memgate.outbound.CollectorAddress;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The collector, if any, to which sealed events are pushed.
 *
 * @param url where sealed audit events are pushed
 * @param authorization the {@code Authorization} header to send with audit events
 */
@ConfigurationProperties("memgate.audit.sink")
record AuditSinkSettings(@Nullable String url, @Nullable String authorization) {
    private static final String PREFIX = "MEMGATE_AUDIT_SINK_";

    AuditSinkSettings {
        CollectorAddress.of(PREFIX, url, authorization);
    }

    @Nullable
    CollectorAddress collector() {
        return CollectorAddress.of(PREFIX, url, authorization);
    }

    @Override
    public String toString() {
        return "AuditSinkSettings";
    }
}
