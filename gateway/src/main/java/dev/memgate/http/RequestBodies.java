package dev.memgate.http;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/** Reads a request body within a size and a time. */
public final class RequestBodies {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private RequestBodies() {}

    public static Mono<byte[]> read(ServerHttpRequest request, int maxBytes) {
        return read(request, maxBytes, size -> {});
    }

    /** The last argument is told each size that the body is about to reach, and may throw a {@link Problem}. */
    public static Mono<byte[]> read(ServerHttpRequest request, int maxBytes, IntConsumer beforeGrowingTo) {
        if (request.getHeaders().getContentLength() > maxBytes) {
            return Mono.error(tooLarge(maxBytes));
        }
        HttpServerRequest netty = ServerHttpRequestDecorator.getNativeRequest(request);
        Mono<GrowingBody> whole = netty.receive().collect(GrowingBody::new, (body, piece) -> {
            if (piece.readableBytes() > maxBytes - body.size()) {
                throw tooLarge(maxBytes);
            }
            beforeGrowingTo.accept(body.size() + piece.readableBytes());
            body.add(piece);
        });
        return Timeouts.after(PATIENCE, whole)
                .map(GrowingBody::joined)
                .onErrorMap(failure -> failure instanceof Problem
                        ? failure
                        : Problem.of(CallError.MALFORMED_BODY, "The body did not arrive whole."));
    }

    private static Problem tooLarge(int maxBytes) {
        return Problem.of(CallError.TOO_LARGE, "The body is larger than %d bytes.".formatted(maxBytes));
    }
}
