package dev.memgate.audit;

import dev.memgate.settings.BadSetting;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * A bare number is days.
 *
 * @param retention how long an audit event is kept at the least
 */
@ConfigurationProperties("memgate.audit")
record AuditSettings(
        @DefaultValue("400d") @DurationUnit(ChronoUnit.DAYS) Duration retention) {

    AuditSettings {
        BadSetting.unless(
                retention.toDays() >= 1 && retention.toDays() <= 36_500,
                "MEMGATE_AUDIT_RETENTION",
                "must be from 1d to 36500d");
    }
}
