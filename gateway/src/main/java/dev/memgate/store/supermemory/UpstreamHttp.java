package dev.memgate.store.supermemory;

import dev.memgate.http.EventLoops;
import dev.memgate.http.GrowingBody;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** HTTP to one upstream: the gateway's own headers only, no redirects, and a bound on the reply. */
final class UpstreamHttp implements AutoCloseable {

    /** Shorter than the usual idle limits of load balancers, so that a call seldom meets a dead connection. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(20);

    @SuppressWarnings("ArrayRecordComponent") // Passed once and never compared.
    record Reply(int status, @Nullable String retryAfter, byte[] body) {}

    private final String baseUrl;
    private final ConnectionProvider connections;
    private final HttpClient client;

    UpstreamHttp(UpstreamEndpoint endpoint) {
        baseUrl = endpoint.url();
        // As many as the bulkheads admit, so that no call waits for a connection.
        connections = ConnectionProvider.builder("upstream-" + endpoint.name())
                .maxConnections(UpstreamBreakers.maxReads(endpoint) + UpstreamBreakers.MAX_WRITES)
                .maxIdleTime(MAX_IDLE)
                .evictInBackground(MAX_IDLE)
                .lifo()
                .build();
        client = HttpClient.create(connections)
                .runOn(EventLoops.SHARED)
                .followRedirect(false)
                .headers(headers -> headers.set(HttpHeaderNames.AUTHORIZATION, "Bearer " + endpoint.key())
                        .set(HttpHeaderNames.ACCEPT, "application/json")
                        .set(HttpHeaderNames.USER_AGENT, "memgate"));
        // Else the first recall would spend its deadline loading the resolver and TLS.
        client.warmup().block();
    }

    /** With no namespace, the path starts at the root. */
    Mono<Reply> exchange(@Nullable String namespace, UpstreamRequest<?> call) {
        String root = namespace == null
                ? ""
                : "/ns/" + UpstreamRequest.segment(namespace).replace("%3A", ":");
        UpstreamRequest.Body body = call.body;
        return client.request(io.netty.handler.codec.http.HttpMethod.valueOf(call.method.name()))
                .uri(baseUrl + root + call.path)
                .send((request, out) -> {
                    if (body == null) {
                        return out;
                    }
                    request.requestHeaders()
                            .set(HttpHeaderNames.CONTENT_TYPE, body.contentType())
                            .setInt(HttpHeaderNames.CONTENT_LENGTH, body.bytes().length);
                    return out.sendByteArray(Mono.just(body.bytes()));
                })
                .response((response, content) -> content.collect(GrowingBody::new, (whole, piece) -> {
                            if (whole.size() + piece.readableBytes() > call.maxReplyBytes) {
                                throw Problem.of(
                                        CallError.UPSTREAM_REPLY_TOO_LARGE,
                                        "Supermemory's reply is larger than %d MB."
                                                .formatted(call.maxReplyBytes >> 20));
                            }
                            whole.add(piece);
                        })
                        .map(whole -> new Reply(
                                response.status().code(),
                                response.responseHeaders().get(HttpHeaderNames.RETRY_AFTER),
                                whole.joined())))
                .single();
    }

    @Override
    public void close() {
        connections.dispose();
    }
}
