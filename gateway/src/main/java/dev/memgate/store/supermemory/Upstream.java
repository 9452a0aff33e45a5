package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.http.DetachedWork;
import dev.memgate.http.HeldBytes;
import dev.memgate.http.Steps;
import dev.memgate.http.Timeouts;
import dev.memgate.input.Json;
import dev.memgate.limit.BudgetLane;
import dev.memgate.limit.UpstreamBudget;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.store.StoreFailure;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;
import tools.jackson.databind.JsonNode;

/** The path of every call to one upstream: breaker, bulkhead, budget, timeout, and what each status means. */
@RequiredArgsConstructor
final class Upstream implements AutoCloseable {

    private static final Duration DEFAULT_PAUSE = Duration.ofSeconds(5);
    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    /** The longest window that the vendor lets a key's limit have. */
    private static final Duration MAX_PAUSE = Duration.ofHours(1);

    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

    /** Cleared for good once this upstream is seen to lack the option, which only its newest spec has. */
    final AtomicBoolean listsContent = new AtomicBoolean(true);

    /** Likewise for the route that counts memories. */
    final AtomicBoolean countsMemories = new AtomicBoolean(true);

    private final UpstreamHttp http;
    private final UpstreamBudget budget;
    private final UpstreamGate reads;
    private final UpstreamGate writes;
    private final UpstreamSignals signals;
    private final Duration readTimeout;
    private final Clock clock;

    /**
     * Sends the call once, and now. Every failure is a {@link Problem} that holds none of the upstream's words. A caller
     * whose own deadline comes first must not hide a hanging upstream from the breaker, so the call runs on to its timeout.
     */
    <T> Mono<T> send(UUID teamId, @Nullable String namespace, UpstreamRequest<T> call, ContextView bill) {
        UpstreamGate.Permit permit = enter(teamId, call);
        HeldBytes held = HeldBytes.ofRequest(bill).another();
        Mono<Mono<T>> attempt =
                Mono.defer(() -> Steps.after(spend(teamId, call, bill), () -> exchange(namespace, call, held)));
        CompletableFuture<Mono<T>> outcome = DetachedWork.start(attempt, bill).handle((result, failure) -> {
            held.close();
            permit.end(failure);
            return failure == null
                    ? result
                    : Mono.error(failure instanceof UpstreamOutage outage ? outage.toProblem() : failure);
        });
        // Outside the gate, because a tolerated status may lead to another call.
        return DetachedWork.outcomeOf(outcome).flatMap(Function.identity());
    }

    private UpstreamGate.Permit enter(UUID teamId, UpstreamRequest<?> call) {
        try {
            return (call.lane == BudgetLane.RECALL ? reads : writes).enter(teamId);
        } catch (CallNotPermittedException open) {
            throw heldBack(call, "breaker", StoreFailure.BREAKER_OPEN);
        } catch (BulkheadFullException full) {
            throw heldBack(call, "bulkhead", StoreFailure.CROWDED);
        }
    }

    private Mono<Void> spend(UUID teamId, UpstreamRequest<?> call, ContextView bill) {
        Mono<Void> spending = budget.spend(teamId, call.lane, bill);
        return Steps.isDone(spending)
                ? spending
                : spending.doOnError(Problem.class, spent -> signals.heldBack(call.lane, "budget"));
    }

    private Problem heldBack(UpstreamRequest<?> call, String reason, StoreFailure failure) {
        signals.heldBack(call.lane, reason);
        return failure.toProblem();
    }

    private <T> Mono<Mono<T>> exchange(@Nullable String namespace, UpstreamRequest<T> call, HeldBytes held) {
        Timer.Sample started = signals.start();
        return Timeouts.after(requireNonNullElse(call.timeout, readTimeout), http.exchange(namespace, call, held))
                .onErrorMap(failure -> !(failure instanceof Problem), failure -> {
                    signals.unreachable(failure);
                    return new UpstreamOutage(
                            failure instanceof TimeoutException
                                    ? UpstreamOutage.Kind.TIMEOUT
                                    : UpstreamOutage.Kind.CONNECTION);
                })
                .map(reply -> {
                    Mono<T> result = interpret(call, reply);
                    signals.finished(started, call.operation, null);
                    return result;
                })
                .doOnError(failure -> signals.finished(started, call.operation, failure));
    }

    private <T> Mono<T> interpret(UpstreamRequest<T> call, UpstreamHttp.Reply reply) {
        int status = reply.status();
        if (status / 100 == 2) {
            return Mono.just(read(call, reply));
        }
        Mono<T> tolerated = status == 404 && call.whenMissing != null && meansMissing(reply)
                ? call.whenMissing
                : call.tolerated.get(status);
        if (tolerated != null) {
            return tolerated;
        }
        if (status == 500) {
            throw new UpstreamOutage(UpstreamOutage.Kind.SERVER_ERROR, StoreFailure.INTERNAL_ERROR.toProblem());
        }
        if (status > 500 || status == 408) {
            throw new UpstreamOutage(UpstreamOutage.Kind.SERVER_ERROR);
        }
        throw switch (status) {
            case 400, 413, 422 ->
                Problem.of(CallError.UPSTREAM_REFUSED, "Supermemory refused the request with status " + status + ".");
            case 401 -> alert(UpstreamSignals.Alert.KEY_REJECTED, CallError.UPSTREAM_KEY_REJECTED);
            case 402 -> alert(UpstreamSignals.Alert.CREDITS_SPENT, CallError.UPSTREAM_CREDITS_SPENT);
            case 403 -> alert(UpstreamSignals.Alert.FORBIDDEN, CallError.UPSTREAM_FORBIDDEN);
            case 409 -> Problem.of(CallError.UPSTREAM_UNAVAILABLE, "Supermemory is busy with this pool.");
            case 429 -> {
                Duration wait = requestedPause(reply);
                budget.pause(call.lane, wait);
                signals.raise(UpstreamSignals.Alert.RATE_LIMITED);
                yield Problem.retryLater(
                        CallError.UPSTREAM_BUDGET_SPENT, UpstreamSignals.Alert.RATE_LIMITED.symptom, wait);
            }
            default -> {
                signals.misaddressed(call.operation);
                yield Problem.of(
                        CallError.UPSTREAM_UNAVAILABLE,
                        "The upstream answered with status %d. Its URL may not be that of a Supermemory v5 server."
                                .formatted(status));
            }
        };
    }

    private Problem alert(UpstreamSignals.Alert alert, CallError error) {
        signals.raise(alert);
        return Problem.of(error, alert.symptom);
    }

    private static <T> T read(UpstreamRequest<T> call, UpstreamHttp.Reply reply) {
        try {
            return call.reader.apply(reply.body());
        } catch (Problem verdict) {
            throw verdict;
        } catch (RuntimeException wrongShape) {
            // Not kept as the cause: Jackson's messages quote the reply.
            throw new UpstreamOutage(UpstreamOutage.Kind.UNREADABLE);
        }
    }

    /**
     * Tells "no such thing" from "no such route", which a wrong URL or a proxy gives and which must never read as an
     * empty pool. Only the latter comes with a pointer to the documentation, or in another format.
     */
    private static boolean meansMissing(UpstreamHttp.Reply reply) {
        JsonNode error = Json.reply(reply.body());
        return error.path("error").isString() && !error.has("documentation");
    }

    private Duration requestedPause(UpstreamHttp.Reply reply) {
        String asked = requireNonNullElse(
                        reply.retryAfter(),
                        Json.reply(reply.body()).path("retryAfterSeconds").toString())
                .strip();
        Duration wait;
        try {
            wait = SECONDS.matcher(asked).matches()
                    ? Duration.parse("PT" + asked + "S")
                    : Duration.between(
                            clock.instant(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(asked, Instant::from));
        } catch (DateTimeParseException e) {
            wait = DEFAULT_PAUSE;
        }
        return Collections.min(List.of(MAX_PAUSE, Collections.max(List.of(MIN_PAUSE, wait))));
    }

    @Override
    public void close() {
        http.close();
    }
}
