package dev.memgate.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.memory.Problem;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrintedTimesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31T09:00:00+0100",
                "2026-01-31T09:00+01:00",
                "2026-01-31t08:00:00z",
                "20260131T090000+0100",
                "2026-01-31 09:00:00+01",
                "2026-01-31 09:00:00.000000+01:00",
                "2026-01-31T09:00:00,000000000+01:00",
                "2026-01-31 09:00:00 +0100",
                "2026-01-31 08:00:00 UTC",
                "2026-01-31 13:30:00+05:30",
                "Sat Jan 31 09:00:00 2026 +0100",
                "Sat, 31 Jan 2026 08:00:00 GMT",
                "31 Jan 2026 03:00 -0500 (EST)",
                "sat, 31 jan 2026 00:00:00 pst",
                "Sat Jan 31 09:00:00 CET 2026",
                "Sat Jan 31 08:00:00 GMT 2026",
                "Sat Jan 31 12:00:00 +04 2026",
                "Sat Jan 31 05:00:00 PM JST 2026",
                "Sat 31 Jan 2026 08:00:00\u202fAM UTC",
                "Sat Jan 31 2026 09:00:00 GMT+0100 (Central European Standard Time)",
                "2026-01-31 16:00:00 +0800 CST m=+0.000012",
                "2026-01-31 12:00:00 +0400 +04",
                "2026/01/31 08:00:00Z",
                "2026-01-31T09:00+01:00[Europe/Paris]",
                "2026-01-31T08:00Z[UTC]",
                "2026-01-31 03:00:00 America/New_York"
            })
    void readsOneInstantHoweverItIsPrinted(String text) {
        assertThat(PrintedTimes.parse(text, "date")).isEqualTo(Instant.parse("2026-01-31T08:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-01-31                   | 2026-01-31
            Sat Jan 31 2026              | 2026-01-31
            2026-01-31 09:00:00,123      | 2026-01-31T09:00:00.123
            Thu Jan  1 09:00:00 2026     | 2026-01-01T09:00
            Wed Jul  1 09:00:00 CET 2026 | 2026-07-01T08:00:00Z
            """)
    void addsNothingThatTheTextDoesNotSay(String text, String read) {
        assertThat(PrintedTimes.parse(text, "date")).hasToString(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/02/2026                       | day or the month
            1/2/2026, 9:00:00 AM             | day or the month
            Sat Jan 31 09:00:00 IST 2026     | zone name
            2026-01-31 09:00:00 CST          | zone name
            2026-10-25T02:30[Europe/Paris]   | skip or repeat
            2026-03-29T02:30[Europe/Paris]   | skip or repeat
            2026-02-30                       | does not exist
            2026-01-31T25:00:00Z             | does not exist
            Mon, 31 Jan 2026 08:00:00 GMT    | weekday
            2026-01-31T09:00:00+2500         | offset
            2026-01-31T09:00:00+01:00Z       | must be a date
            Sat, 31 Jan 26 08:00:00 GMT      | must be a date
            1769846400                       | must be a date
            yesterday                        | must be a date
            """)
    void aRefusalNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> PrintedTimes.parse(text, "date"))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(cause);
    }
}
