package dev.memgate.http;

import dev.memgate.input.InputText;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServerRequest;

/**
 * Reads a request's body within a size, a pace and a time, and charges for the memory that the request will take. A
 * compressed body is held to the size both as it arrives and as it is unpacked.
 */
@RequiredArgsConstructor
public final class RequestBodies {

    private static final int PARSED_ON_EVENT_LOOP = 32 * 1024;
    private static final Duration PERIOD = Duration.ofSeconds(15);
    private static final int MOST_PERIODS = 4;
    private static final int LEAST_BYTES_IN_PERIOD = 64 * 1024;

    /** Any other Content-Encoding is ignored, since some clients put a character set there. */
    private static final Set<String> COMPRESSIONS =
            Set.of("gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress");

    private static final Map<String, String> FORMATS_OF_CODINGS = Map.of(
            "gzip",
            CompressorStreamFactory.GZIP,
            "x-gzip",
            CompressorStreamFactory.GZIP,
            "deflate",
            CompressorStreamFactory.DEFLATE);

    private final HttpServerRequest request;
    private final long declared;
    private final int maxBytes;
    private final HeldBytes held;
    private long charged;
    private long nodes;
    private volatile int size;
    private int sizeAtLastLook;

    /** What a request holds before it has a body: its connection, the objects of a call in progress, and its headers. */
    public static long overhead(ServerHttpRequest http) {
        HttpServerRequest request = ServerHttpRequestDecorator.getNativeRequest(http);
        long bytes = 16 * 1024 + 3L * request.uri().length();
        for (var headers = request.requestHeaders().iteratorCharSequence(); headers.hasNext(); ) {
            var header = headers.next();
            bytes += 128 + header.getKey().length() + header.getValue().length();
        }
        return bytes;
    }

    /** The body is charged to the request's bill. With no bill, it is charged to its address while it arrives. */
    public static Mono<byte[]> read(ServerHttpRequest http, int maxBytes) {
        return Mono.deferContextual(context -> context.hasKey(HeldBytes.class)
                ? read(http, maxBytes, HeldBytes.ofRequest(context))
                : Mono.using(
                        () -> HeldBytes.ofStranger(http.getRemoteAddress()),
                        held -> readWithOverhead(http, maxBytes, held)));
    }

    /** For a request whose {@link #overhead} has yet to be charged. */
    public static Mono<byte[]> readWithOverhead(ServerHttpRequest http, int maxBytes, HeldBytes held) {
        held.add(overhead(http));
        return read(http, maxBytes, held);
    }

    private static Mono<byte[]> read(ServerHttpRequest http, int maxBytes, HeldBytes held) {
        HttpServerRequest request = ServerHttpRequestDecorator.getNativeRequest(http);
        return new RequestBodies(request, http.getHeaders().getContentLength(), maxBytes, held).plain(coding(http));
    }

    /** Starts the work on a worker if the body that it parses is large. */
    public static <T> Mono<T> parsing(int bodyBytes, Supplier<Mono<T>> work) {
        Mono<T> parsing = Mono.defer(work);
        return bodyBytes > PARSED_ON_EVENT_LOOP ? parsing.subscribeOn(Schedulers.boundedElastic()) : parsing;
    }

    /** Empty for a body that is not compressed. */
    private static String coding(ServerHttpRequest http) {
        List<String> named = http.getHeaders().getOrEmpty(HttpHeaders.CONTENT_ENCODING);
        return named.isEmpty()
                ? ""
                : named.stream()
                        .flatMap(codings -> Stream.of(codings.split(",")))
                        .map(coding -> coding.strip().toLowerCase(Locale.ROOT))
                        .filter(COMPRESSIONS::contains)
                        .collect(Collectors.joining(", "));
    }

    private Mono<byte[]> plain(String coding) {
        return coding.isEmpty()
                ? whole()
                : whole().flatMap(packed -> packed.length == 0 ? Mono.just(packed) : unpack(packed, coding));
    }

    /** Always on a worker, since a few kilobytes can unpack to megabytes. It stops at the first piece past the limit. */
    private Mono<byte[]> unpack(byte[] packed, String coding) {
        String format = FORMATS_OF_CODINGS.get(coding);
        if (format == null) {
            throw Problem.of(
                    CallError.UNSUPPORTED_COMPRESSION,
                    "The compression in Content-Encoding, %s, is not supported.".formatted(InputText.cut(coding, 40)));
        }
        return Mono.fromCallable(() -> {
                    nodes = 0;
                    var body = new GrowingBody(this::growTo);
                    try (var plain = new CompressorStreamFactory(true)
                            .createCompressorInputStream(format, new ByteArrayInputStream(packed))) {
                        byte[] piece = new byte[16 * 1024];
                        for (int length; (length = plain.read(piece)) >= 0; ) {
                            add(body, Unpooled.wrappedBuffer(piece, 0, length));
                        }
                    }
                    return body.joined();
                })
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorMap(failure -> failure instanceof Problem
                        ? failure
                        : Problem.of(
                                CallError.MALFORMED_COMPRESSION,
                                "The body's %s compression is corrupt or cut short.".formatted(coding)));
    }

    private Mono<byte[]> whole() {
        // A body whose length is declared is charged before its first byte, so that a refusal is quick.
        growTo(0);
        Mono<GrowingBody> arriving = request.receive().collect(() -> new GrowingBody(this::growTo), this::add);
        return Timeouts.checkedEvery(PERIOD, this::isTooSlow, arriving, this::cutOff)
                .map(GrowingBody::joined)
                .onErrorMap(failure -> failure instanceof Problem
                        ? failure
                        : Problem.of(CallError.MALFORMED_BODY, "The body did not arrive whole."));
    }

    private void add(GrowingBody body, ByteBuf piece) {
        piece.forEachByte(this::countNode);
        body.add(piece);
    }

    private boolean countNode(byte next) {
        nodes += next == ',' || next == '{' || next == '[' ? 1 : 0;
        return true;
    }

    /**
     * While its call runs, a body is held three times: as bytes, as text, and screened or encrypted. Parsing makes four
     * more copies for a moment, which matter only in a large body. Each node of a JSON tree is an object besides.
     */
    private void growTo(int newSize) {
        long bytes = Math.max(declared, newSize);
        if (bytes > maxBytes) {
            throw Problem.of(CallError.TOO_LARGE, "The body is larger than %d bytes.".formatted(maxBytes));
        }
        long price = Math.min(HeapShare.LARGEST_CHARGE, 3 * bytes + 4 * Math.max(0, bytes - 512 * 1024) + 48 * nodes);
        held.add(price - charged);
        charged = Math.max(charged, price);
        size = newSize;
    }

    private boolean isTooSlow(long periods) {
        int arrived = size - sizeAtLastLook;
        sizeAtLastLook += arrived;
        return arrived < LEAST_BYTES_IN_PERIOD || periods >= MOST_PERIODS;
    }

    private Problem cutOff() {
        request.withConnection(connection -> connection.markPersistent(false));
        return Problem.of(CallError.MALFORMED_BODY, "The body did not arrive whole: it came too slowly.");
    }
}
