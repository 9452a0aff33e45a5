package dev.memgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Replies that are streamed. A failure after the first byte breaks the connection, so a part is never taken for the whole. */
public final class StreamedReplies {

    public static final String JSON_LINES = "application/x-ndjson";

    /** The server asks for 128 buffers ahead of a slow reader, so their size bounds a download's memory. */
    private static final int BUFFER_BYTES = 16 * 1024;

    private StreamedReplies() {}

    public static Mono<Void> file(ApiCall call, String type, String name, Flux<String> text) {
        call.exchange()
                .getResponse()
                .getHeaders()
                .set(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + name + "\"");
        return stream(call, type, text);
    }

    public static Mono<Void> stream(ApiCall call, String type, Flux<String> text) {
        var response = call.exchange().getResponse();
        HttpHeaders headers = response.getHeaders();
        headers.set(HttpHeaders.CONTENT_TYPE, type);
        headers.set("x-content-type-options", "nosniff");
        headers.setCacheControl("no-store");
        return response.writeWith(
                text.concatMapIterable(StreamedReplies::buffers, 1).map(response.bufferFactory()::wrap));
    }

    private static List<ByteBuffer> buffers(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return IntStream.iterate(0, at -> at < bytes.length, at -> at + BUFFER_BYTES)
                .mapToObj(at -> ByteBuffer.wrap(bytes, at, Math.min(BUFFER_BYTES, bytes.length - at)))
                .toList();
    }
}
