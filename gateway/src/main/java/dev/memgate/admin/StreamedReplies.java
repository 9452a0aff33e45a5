package dev.memgate.admin;

import dev.memgate.http.ReplyWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Replies that are streamed. A failure after the first byte breaks the connection, so a part is never taken for the whole. */
public final class StreamedReplies {

    public static final String JSON_LINES = "application/x-ndjson";

    /** How long a download goes on before its requester is checked again. */
    private static final long CONFIRM_AFTER_NANOS = Duration.ofSeconds(1).toNanos();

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
        var confirmedAt = new AtomicLong(System.nanoTime());
        return ReplyWriter.texts(
                response,
                text.concatMap(
                        next -> System.nanoTime() - confirmedAt.get() < CONFIRM_AFTER_NANOS
                                ? Mono.just(next)
                                : call.confirm()
                                        .doOnSuccess(still -> confirmedAt.set(System.nanoTime()))
                                        .thenReturn(next),
                        0));
    }
}
