package dev.memgate.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CallActivityTest {

    @Test
    void percentilesLieWithinTheBucketsOfTheRecalls() {
        CallActivity activity = CallActivity.of(
                Instant.EPOCH, Map.of(CallActivity.recall(7_000_000), 90L, CallActivity.recall(700_000_000), 10L));

        assertThat(activity.recalls()).isEqualTo(100);
        assertThat(activity.recallMillisP50()).isBetween(5.0, 10.0);
        assertThat(activity.recallMillisP95()).isEqualTo(750);
        assertThat(CallActivity.of(Instant.EPOCH, Map.of()).recallMillisP50()).isNull();
    }
}
