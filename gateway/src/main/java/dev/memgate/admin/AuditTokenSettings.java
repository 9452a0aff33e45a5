package dev.memgate.admin;

import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Access for a SIEM that pulls.
 *
 * @param token a bearer token that reads and exports the audit log and opens nothing else, of at least 32 characters
 */
@ConfigurationProperties("memgate.audit")
record AuditTokenSettings(@Nullable String token) {
    static final String VARIABLE = "MEMGATE_AUDIT_TOKEN";

    AuditTokenSettings {
        BadSetting.unless(
                token == null || token.length() >= 32,
                VARIABLE,
                "must be at least 32 characters long, like the output of openssl rand -hex 32");
    }

    @Override
    public String toString() {
        return "AuditTokenSettings";
    }
}
