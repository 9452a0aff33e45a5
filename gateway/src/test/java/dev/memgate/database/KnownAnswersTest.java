package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.http.DetachedWork;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class KnownAnswersTest {

    private final Map<String, CompletableFuture<String>> loads = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();
    private final FeedCache<String, String> cache = new FeedCache<>(
            key -> version.get(),
            key -> DetachedWork.outcomeOf(loads.computeIfAbsent(key, same -> new CompletableFuture<>())),
            10,
            Duration.ofHours(1));

    @Test
    void aDecisionWaitsForEachMissingAnswerAndThenForNone() {
        CompletableFuture<String> cold = KnownAnswers.decide(this::follow).toFuture();
        loads.get("first").complete("second");
        assertThat(cold).isNotDone();
        loads.get("second").complete("end");

        assertThat(cold).isCompletedWithValue("end");
        loads.clear();
        assertThat(KnownAnswers.decide(this::follow).toFuture()).isCompletedWithValue("end");
        assertThat(loads).isEmpty();
    }

    @Test
    void aDecisionEndsEvenIfEveryAnswerIsOutdatedAsItComes() {
        CompletableFuture<String> decided = KnownAnswers.decide(this::follow).toFuture();
        version.incrementAndGet();
        loads.remove("first").complete("second");
        version.incrementAndGet();
        loads.remove("second").complete("end");

        assertThat(decided).isCompletedWithValue("end");
    }

    @Test
    void anAbsenceIsAnAnswerAndAFailureIsNot() {
        loads.put("absent", CompletableFuture.completedFuture(null));
        loads.put("broken", CompletableFuture.failedFuture(new IllegalStateException("down")));

        assertThat(KnownAnswers.decide(known -> known.find(cache, "absent")).block())
                .isEmpty();
        assertThatThrownBy(KnownAnswers.decide(known -> known.find(cache, "broken"))::block)
                .hasMessage("down");
    }

    private String follow(KnownAnswers known) {
        return known.get(cache, known.get(cache, "first"));
    }
}
