package dev.memgate.limit;

import dev.memgate.settings.BadSetting;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How many calls that can add to the audit log one member may make in a minute, on one replica. Recalls have {@link RecallLimits}.
 *
 * @param changesPerMinute captures and other changes. A capture that is refused is lost, so this is far above real use
 */
@ConfigurationProperties("memgate.limit")
public record CallRates(
        @DefaultValue("30000") int changesPerMinute,
        @DefaultValue("1200") int apiCallsPerMinute) {

    public enum Kind {
        CHANGES,
        /** Those that turned out to concern no pool, as an update of settings does. */
        EMPTY_CHANGES,
        API_CALLS
    }

    public CallRates {
        BadSetting.unless(changesPerMinute > 0, "MEMGATE_LIMIT_CHANGES_PER_MINUTE", "must be at least 1");
        BadSetting.unless(apiCallsPerMinute > 0, "MEMGATE_LIMIT_API_CALLS_PER_MINUTE", "must be at least 1");
    }

    long perMinute(Kind kind) {
        return switch (kind) {
            case CHANGES -> changesPerMinute;
            case EMPTY_CHANGES -> Math.max(1, changesPerMinute / 250);
            case API_CALLS -> apiCallsPerMinute;
        };
    }
}
