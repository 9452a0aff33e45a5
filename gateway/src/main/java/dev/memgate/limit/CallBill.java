package dev.memgate.limit;

import dev.memgate.http.DetachedWork;
import dev.memgate.http.HeldBytes;
import dev.memgate.http.StreamedTexts;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.github.bucket4j.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The price of one request, charged to its member, its team and the process. The door opens it once the caller is known,
 * and it travels in the Reactor context. It closes when the reply has been written or the connection is gone, and all
 * work that is {@linkplain #seeThrough seen through} has ended. Where the context has no bill, nothing is charged.
 */
@RequiredArgsConstructor
public final class CallBill {

    /** A quarter of a default key's minute, and enough for a full page of documents fetched one by one. */
    static final int MOST_UPSTREAM_CALLS = 125;

    /** The upstream calls that one piece of work has made. */
    private record UpstreamCalls(AtomicInteger count) {}

    private final UUID memberId;
    private final List<CallAccounts.Account> accounts;
    private final HeldBytes bytes;

    /** The exchange with the client, and each piece of work that may outlive it. */
    private final AtomicInteger unfinished = new AtomicInteger(1);

    /** Holds bytes of heap until the request ends, or fails with a 503 {@link Problem}. */
    public static Mono<Void> hold(long bytes) {
        return check(HeldBytes.class, held -> held.add(bytes));
    }

    /** Holds bytes of heap while the work runs, or fails with a 503 {@link Problem} without starting it. */
    public static <T> Flux<T> holding(long bytes, Flux<T> work) {
        return Flux.deferContextual(context -> Flux.using(HeldBytes.ofRequest(context)::another, held -> {
            held.add(bytes);
            return work;
        }));
    }

    /** Fails with a 413 {@link Problem} if the call cannot afford this many more upstream calls. It spends none. */
    public static Mono<Void> expectUpstreamCalls(int calls) {
        return check(
                UpstreamCalls.class,
                made -> requireAffordable((long) made.count().get() + calls));
    }

    /** Counts the call against the rates of every account, or fails with a 429 {@link Problem} and counts it in none. */
    public static Mono<Void> count(CallRates.Kind kind) {
        List<Bucket> counted = new ArrayList<>();
        return check(CallBill.class, bill -> bill.accounts.forEach(account -> counted.add(account.count(kind))))
                .doOnError(refused -> counted.forEach(bucket -> bucket.addTokens(1)));
    }

    /** Runs the work to its end even if the client leaves, and keeps the bill open until then. The work has an allowance
     * of upstream calls to itself, so each step of a long job gets a new one.
     */
    public static <T> Mono<T> seeThrough(Mono<T> work) {
        return Mono.deferContextual(context -> {
            if (!context.hasKey(CallBill.class)) {
                return DetachedWork.outcomeOf(work.toFuture());
            }
            CallBill bill = context.get(CallBill.class);
            bill.unfinished.incrementAndGet();
            Context own = Context.of(context).put(UpstreamCalls.class, new UpstreamCalls(new AtomicInteger()));
            CompletableFuture<T> outcome = DetachedWork.start(work, own);
            var unused = outcome.exceptionally(failure -> null).thenRun(bill::finishOne);
            return DetachedWork.outcomeOf(outcome);
        });
    }

    /** Counts an upstream call, or throws. Gives the member who pays for it, or null in background work. */
    static @Nullable UUID chargeUpstreamCall(ContextView context) {
        if (context.hasKey(UpstreamCalls.class)) {
            requireAffordable(context.get(UpstreamCalls.class).count().incrementAndGet());
        }
        return context.hasKey(CallBill.class) ? context.get(CallBill.class).memberId : null;
    }

    Mono<Void> cover(Mono<Void> request) {
        return request.doFinally(signal -> finishOne())
                .contextWrite(Context.of(
                        CallBill.class, this, HeldBytes.class, bytes, StreamedTexts.class, new StreamedTexts()));
    }

    private static <T> Mono<Void> check(Class<T> key, Consumer<T> step) {
        return Mono.deferContextual(context -> {
            context.<T>getOrEmpty(key).ifPresent(step);
            return Mono.empty();
        });
    }

    private void finishOne() {
        if (unfinished.decrementAndGet() == 0) {
            bytes.close();
        }
    }

    private static void requireAffordable(long upstreamCalls) {
        if (upstreamCalls > MOST_UPSTREAM_CALLS) {
            throw Problem.of(
                    CallError.TOO_LARGE, "A call may ask its store at most " + MOST_UPSTREAM_CALLS + " times.");
        }
    }
}
