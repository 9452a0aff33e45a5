package dev.memgate.identity;

import dev.memgate.settings.BadSetting;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * A bare number is days.
 *
 * @param lifetime how long an agent's token works after it is issued or renewed
 * @param renewableFor how long after its issue renewals can keep a token working. With {@code 0d}, none extends it
 */
@ConfigurationProperties("memgate.token")
public record TokenSettings(
        @DefaultValue("90d") @DurationUnit(ChronoUnit.DAYS) Duration lifetime,
        @DefaultValue("365d") @DurationUnit(ChronoUnit.DAYS) Duration renewableFor) {
    public TokenSettings {
        BadSetting.unless(
                lifetime.toSeconds() >= 1 && lifetime.toDays() <= 3650,
                "MEMGATE_TOKEN_LIFETIME",
                "must be from 1s to 3650d");
        BadSetting.unless(
                !renewableFor.isNegative() && renewableFor.toDays() <= 3650,
                "MEMGATE_TOKEN_RENEWABLE_FOR",
                "must be from 0d to 3650d");
    }

    /** No renewal takes a token past this. */
    Instant lastEnd(Instant issuedAt) {
        return issuedAt.plus(renewableFor).truncatedTo(ChronoUnit.SECONDS);
    }

    Instant endAfterRenewal(Instant issuedAt, Instant now) {
        return Collections.min(List.of(now.plus(lifetime).truncatedTo(ChronoUnit.SECONDS), lastEnd(issuedAt)));
    }
}
