package dev.memgate.agent;

import dev.memgate.http.RequestBodies;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Bounds the memory that large bodies hold at one time, and keeps one team from taking all of it. */
@Component
class BodyRoom {

    static final int MAX_BODY_BYTES = 10 * 1024 * 1024;

    /** Ordinary captures fit in this and are never turned away for lack of room. */
    private static final int FREE_BYTES = 128 * 1024;

    /** A body is copied several times on its way: as text, as a tree, screened, and encrypted. */
    private static final int SHARE_OF_HEAP = 24;

    private final long roomForTeam =
            Math.max(MAX_BODY_BYTES, Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / 2);
    private final Map<UUID, Long> takenByTeam = new HashMap<>();
    private long taken;

    /** Reads the body, and holds room for it until the work is done. */
    <T> Mono<T> with(ServerHttpRequest request, UUID team, Function<Mono<byte[]>, Mono<T>> work) {
        var held = new AtomicLong();
        Mono<byte[]> body = RequestBodies.read(request, MAX_BODY_BYTES, size -> {
            if (size > FREE_BYTES && !take(team, size - FREE_BYTES - held.get(), held)) {
                throw Problem.retryLater(
                        CallError.BUSY, "Too many large bodies are arriving at once.", Duration.ofSeconds(1));
            }
        });
        return work.apply(body).doFinally(signal -> {
            if (held.get() > 0) {
                release(team, held.getAndSet(0));
            }
        });
    }

    private synchronized boolean take(UUID team, long bytes, AtomicLong held) {
        if (taken + bytes > 2 * roomForTeam || takenByTeam.getOrDefault(team, 0L) + bytes > roomForTeam) {
            return false;
        }
        taken += bytes;
        takenByTeam.merge(team, bytes, Long::sum);
        held.addAndGet(bytes);
        return true;
    }

    private synchronized void release(UUID team, long bytes) {
        taken -= bytes;
        takenByTeam.merge(team, -bytes, Long::sum);
    }
}
