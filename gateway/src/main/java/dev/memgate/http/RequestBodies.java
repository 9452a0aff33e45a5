package dev.memgate.http;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import lombok.RequiredArgsConstructor;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/** Reads a request body within a size, a pace and a time, and charges for the memory that it will take. */
public final class RequestBodies {

    /** A larger body is parsed on a worker. */
    public static final int PARSED_ON_EVENT_LOOP = 32 * 1024;

    private static final Duration PERIOD = Duration.ofSeconds(15);
    private static final int MOST_PERIODS = 4;
    private static final int LEAST_BYTES_IN_PERIOD = 64 * 1024;

    /** The objects of a connection and of a call in progress, and those of one header. */
    private static final int REQUEST_OVERHEAD = 16 * 1024;

    private static final int HEADER_OVERHEAD = 128;

    private RequestBodies() {}

    /** What a request holds before it has a body. */
    public static long overhead(ServerHttpRequest request) {
        HttpServerRequest netty = ServerHttpRequestDecorator.getNativeRequest(request);
        long bytes = REQUEST_OVERHEAD + 3L * netty.uri().length();
        for (var headers = netty.requestHeaders().iteratorCharSequence(); headers.hasNext(); ) {
            var header = headers.next();
            bytes += HEADER_OVERHEAD
                    + header.getKey().length()
                    + header.getValue().length();
        }
        return bytes;
    }

    /** The body is charged to the request's bill. With no bill, it is charged to its address while it arrives. */
    public static Mono<byte[]> read(ServerHttpRequest request, int maxBytes) {
        return Mono.deferContextual(context -> context.hasKey(HeldBytes.class)
                ? new Arrival(request, maxBytes, HeldBytes.ofRequest(context)).whole()
                : Mono.using(() -> HeldBytes.ofStranger(request.getRemoteAddress()), held -> {
                    held.add(overhead(request));
                    return new Arrival(request, maxBytes, held).whole();
                }));
    }

    @RequiredArgsConstructor
    private static final class Arrival {
        /** While its call runs, a body is held as bytes, as text, and screened or encrypted. */
        private static final long COPIES = 3;

        /** Parsing makes more copies for a moment, which matter only for the part of a body beyond {@link #LARGE}. */
        private static final long COPIES_IN_PARSING = 4;

        private static final int LARGE = 512 * 1024;

        /** A tree of empty objects is thirty times as large as its JSON, so each comma and bracket is charged. */
        private static final long BYTES_PER_NODE = 48;

        private final ServerHttpRequest request;
        private final int maxBytes;
        private final HeldBytes held;
        private long declared;
        private long charged;
        private long nodes;
        private volatile int size;
        private int sizeAtLastLook;

        Mono<byte[]> whole() {
            // A body whose length is declared is charged in full before its first byte, so that a refusal is quick.
            declared = request.getHeaders().getContentLength();
            growTo(0);
            HttpServerRequest netty = ServerHttpRequestDecorator.getNativeRequest(request);
            return netty.receive()
                    .collect(() -> new GrowingBody(this::growTo), (body, piece) -> {
                        piece.forEachByte(this::countNode);
                        body.add(piece);
                    })
                    .timeout(Flux.interval(PERIOD).filter(this::isTooSlow), Mono.error(() -> {
                        netty.withConnection(connection -> connection.markPersistent(false));
                        return Problem.of(
                                CallError.MALFORMED_BODY, "The body did not arrive whole: it came too slowly.");
                    }))
                    .map(GrowingBody::joined)
                    .onErrorMap(failure -> failure instanceof Problem
                            ? failure
                            : Problem.of(CallError.MALFORMED_BODY, "The body did not arrive whole."));
        }

        private boolean countNode(byte next) {
            nodes += next == ',' || next == '{' || next == '[' ? 1 : 0;
            return true;
        }

        private void growTo(int newSize) {
            long bytes = Math.max(declared, newSize);
            if (bytes > maxBytes) {
                throw Problem.of(CallError.TOO_LARGE, "The body is larger than %d bytes.".formatted(maxBytes));
            }
            long price = Math.min(
                    HeldBytes.LARGEST_CHARGE,
                    COPIES * bytes + COPIES_IN_PARSING * Math.max(0, bytes - LARGE) + BYTES_PER_NODE * nodes);
            held.add(price - charged);
            charged = price;
            size = newSize;
        }

        private boolean isTooSlow(long period) {
            int arrived = size - sizeAtLastLook;
            sizeAtLastLook += arrived;
            return arrived < LEAST_BYTES_IN_PERIOD || period + 1 >= MOST_PERIODS;
        }
    }
}
