package dev.memgate.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import reactor.util.context.Context;

class DetachedWorkTest {

    private final CompletableFuture<String> work = new CompletableFuture<>();
    private final RuntimeException failure = new IllegalStateException();

    @Test
    void workGoesOnAndMayFailQuietlyAfterItsWaiterHasLeft() {
        List<Throwable> logged = new ArrayList<>();
        DetachedWork.outcomeOf(work)
                .contextWrite(Context.of("reactor.onErrorDropped.local", (Consumer<Throwable>) logged::add))
                .subscribe()
                .dispose();

        assertThat(work.completeExceptionally(failure)).isTrue();
        assertThat(logged).isEmpty();
    }

    @Test
    void aWaiterGetsTheFailureItselfAndNotItsWrapper() {
        work.completeExceptionally(failure);

        assertThatThrownBy(DetachedWork.outcomeOf(work.thenApply(String::strip))::block)
                .isSameAs(failure);
    }
}
