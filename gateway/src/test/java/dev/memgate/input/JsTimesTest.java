package dev.memgate.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsTimesTest {

    @Test
    void agreesWithTheJdkFromBeforeYearZeroToPastTenThousand() {
        DateTimeFormatter jdk = new DateTimeFormatterBuilder().appendInstant(3).toFormatter();
        new Random(1).longs(20_000, -70_000_000_000_000L, 260_000_000_000_000L).forEach(millis -> {
            Instant time = Instant.ofEpochMilli(millis);

            assertThat(JsTimes.format(time.plusNanos(999_999))).isEqualTo(jdk.format(time));
            assertThat(JsTimes.parse(jdk.format(time))).isEqualTo(time);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-12T09:41:07Z", "2026-03-12T09:41:07.123456+02:00", "2016-12-31T23:59:60.000Z"})
    void readsOtherFormsAsTheJdkDoes(String text) {
        assertThat(JsTimes.parse(text)).isEqualTo(Instant.parse(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2026-02-30T09:41:07.000Z", "2026-+3-12T09:41:07.000Z", "２０２６-03-12T09:41:07.000Z"})
    void refusesWhatIsNoTime(String text) {
        assertThatThrownBy(() -> JsTimes.parse(text)).isInstanceOf(DateTimeParseException.class);
    }
}
