package dev.memgate.limit;

import dev.memgate.settings.BadSetting;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How many calls that can add to the audit log one member may make in a minute, on one replica. Recalls have {@link
 * RecallLimits}.
 *
 * @param changesPerMinute one member's captures and other changes in a minute, on one replica. A team has three times
 *     as many, and the replica ten times. A refused capture may be lost, so keep this far above real use. Changes that
 *     change nothing, such as dry runs, get a 250th of it
 * @param apiCallsPerMinute one member's calls to the admin API in a minute, of which a team has three times and
 *     the replica ten times as many. The admin token counts as one member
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
