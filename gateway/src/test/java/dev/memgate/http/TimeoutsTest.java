package dev.memgate.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class TimeoutsTest {

    private final AtomicBoolean cancelled = new AtomicBoolean();
    private final Mono<String> endless = Mono.<String>never().doOnCancel(() -> cancelled.set(true));

    @Test
    void workThatIsTooSlowIsCancelledAtTheFirstCheckThatSaysSo() {
        List<Long> checks = new CopyOnWriteArrayList<>();
        Mono<String> limited = Timeouts.checkedEvery(
                Duration.ofMillis(1),
                periods -> checks.add(periods) && periods == 3,
                endless,
                () -> new IllegalStateException("slow"));

        assertThatThrownBy(limited::block).hasMessage("slow");
        assertThat(checks).containsExactly(1L, 2L, 3L);
        assertThat(cancelled).isTrue();
    }

    @Test
    void aWaiterWhoLeavesCancelsTheWork() {
        Timeouts.after(Duration.ofHours(1), endless).subscribe().dispose();

        assertThat(cancelled).isTrue();
    }

    @Test
    void theWorkSeesItsWaitersContext() {
        Mono<String> reading = Mono.deferContextual(context -> Mono.just(context.<String>get("bill")));

        assertThat(Timeouts.after(Duration.ofHours(1), reading)
                        .contextWrite(Context.of("bill", "ana"))
                        .block())
                .isEqualTo("ana");
    }
}
