package dev.memgate.store.supermemory;

import dev.memgate.settings.BadSetting;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * When a breaker opens: once half of the window has been seen, and half of what was seen has failed.
 *
 * @param window how many of an upstream's latest calls its circuit breaker judges
 * @param openFor how long an open breaker refuses calls before it lets a few through
 */
@ConfigurationProperties("memgate.breaker")
record BreakerSettings(
        @DefaultValue("20") int window, @DefaultValue("5s") Duration openFor) {

    BreakerSettings {
        BadSetting.unless(window >= 2 && window <= 10_000, "MEMGATE_BREAKER_WINDOW", "must be from 2 to 10000");
        BadSetting.unless(openFor.toMillis() >= 1, "MEMGATE_BREAKER_OPEN_FOR", "must be at least 1ms");
    }
}
