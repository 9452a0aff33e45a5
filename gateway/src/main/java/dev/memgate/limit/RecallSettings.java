package dev.memgate.limit;

import dev.memgate.settings.BadSetting;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long recall may take, and how long its answers are reused.
 *
 * @param deadline how long a recall may take to find its answer. Its audit event gets 400 ms more, and plugins' hooks
 *     give up after about three seconds
 * @param cacheFor how long a repeated recall is answered without asking the store
 */
@ConfigurationProperties("memgate.recall")
public record RecallSettings(
        @DefaultValue("2500ms") Duration deadline,
        @DefaultValue("30s") Duration cacheFor) {

    public RecallSettings {
        BadSetting.unless(deadline.toMillis() >= 100, "MEMGATE_RECALL_DEADLINE", "must be at least 100ms");
        BadSetting.unless(!cacheFor.isNegative(), "MEMGATE_RECALL_CACHE_FOR", "must not be negative");
    }
}
