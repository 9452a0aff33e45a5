package dev.memgate.limit;

import dev.memgate.settings.BadSetting;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How many calls one member may make in a minute on one replica, all at once or spread out.
 *
 * @param changesPerMinute captures and other changes. A capture that is refused is lost, so this is far above real use
 * @param apiCallsPerMinute calls to {@code /api}
 */
@ConfigurationProperties("memgate.limit")
record RateSettings(
        @DefaultValue("6000") int changesPerMinute,
        @DefaultValue("1200") int apiCallsPerMinute) {

    RateSettings {
        BadSetting.unless(changesPerMinute > 0, "MEMGATE_LIMIT_CHANGES_PER_MINUTE", "must be at least 1");
        BadSetting.unless(apiCallsPerMinute > 0, "MEMGATE_LIMIT_API_CALLS_PER_MINUTE", "must be at least 1");
    }
}
