package dev.memgate.http;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Sends the body of a reply. A large one goes out a slice at a time, each once the socket has taken the one before, so
 * a client that does not read holds one slice of direct memory, and not for long.
 */
public final class ReplyWriter {

    private static final int SLICE_BYTES = 32 * 1024;

    /** A reader that takes less than a slice in this time is cut off. */
    private static final Duration TIME_FOR_SLICE = Duration.ofSeconds(20);

    private ReplyWriter() {}

    /** Sends bytes that are charged for already, or that all requests share. */
    public static Mono<Void> bytes(ServerHttpResponse response, ByteBuffer body) {
        int length = body.remaining();
        if (length <= SLICE_BYTES) {
            return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
        }
        response.getHeaders().setContentLength(length);
        return send(
                response,
                Flux.range(0, (length - 1) / SLICE_BYTES + 1)
                        .map(slice -> slice * SLICE_BYTES)
                        .map(at -> body.slice(body.position() + at, Math.min(SLICE_BYTES, length - at))));
    }

    /** Asks for each text once the one before has gone out, and fills in its {@link StreamedTexts}. */
    public static Mono<Void> texts(ServerHttpResponse response, Flux<String> texts) {
        return Mono.deferContextual(context -> send(
                response,
                texts.concatMap(text -> StreamedTexts.fill(text, context), 0).map(ByteBuffer::wrap)));
    }

    /**
     * A failure after the first byte breaks the connection, so that a part is never taken for the whole. Spring's own
     * writer is not used, because it copies 128 buffers into direct memory ahead of the reader.
     */
    private static Mono<Void> send(ServerHttpResponse response, Flux<ByteBuffer> slices) {
        HttpServerResponse netty = ServerHttpResponseDecorator.getNativeResponse(response);
        Mono<Void> commit = Mono.defer(response::setComplete);
        return slices.concatMap(
                        slice -> commit.then(Mono.defer(() -> netty.send(Flux.just(Unpooled.wrappedBuffer(slice)))
                                        .then()))
                                .as(write -> Timeouts.after(TIME_FOR_SLICE, write))
                                .onErrorMap(gone ->
                                        Problem.of(CallError.INVALID_REQUEST, "The client did not read the reply.")),
                        0)
                .then(commit)
                .onErrorResume(failure -> response.isCommitted(), failure -> {
                    RequestLog.brokenOff(response, failure);
                    return Mono.create(closed -> netty.withConnection(
                            connection -> connection.channel().close().addListener(done -> closed.success())));
                });
    }
}
