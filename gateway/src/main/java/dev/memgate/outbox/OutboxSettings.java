package dev.memgate.outbox;

import dev.memgate.settings.BadSetting;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The pace of delivery.
 *
 * @param longestBackoff the longest time between two attempts to deliver one change
 * @param settleTime how long a store may deny having something that it was sent
 * @param firstCheck how soon after a delivery the store is first asked about its progress
 * @param processingTimeout how long a store may take to make a write searchable, before that is a dead letter
 */
@ConfigurationProperties("memgate.outbox")
record OutboxSettings(
        @DefaultValue("30s") Duration longestBackoff,
        @DefaultValue("60s") Duration settleTime,
        @DefaultValue("5s") Duration firstCheck,
        @DefaultValue("30m") Duration processingTimeout) {

    OutboxSettings {
        requireUsable(longestBackoff, "MEMGATE_OUTBOX_LONGEST_BACKOFF");
        requireUsable(settleTime, "MEMGATE_OUTBOX_SETTLE_TIME");
        requireUsable(firstCheck, "MEMGATE_OUTBOX_FIRST_CHECK");
        requireUsable(processingTimeout, "MEMGATE_OUTBOX_PROCESSING_TIMEOUT");
    }

    private static void requireUsable(Duration time, String variable) {
        BadSetting.unless(time.toMillis() >= 100, variable, "must be at least 100ms");
    }
}
