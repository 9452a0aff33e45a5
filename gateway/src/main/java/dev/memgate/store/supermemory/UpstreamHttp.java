package dev.memgate.store.supermemory;

import dev.memgate.http.EventLoops;
import dev.memgate.http.GrowingBody;
import dev.memgate.http.HeldBytes;
import dev.memgate.http.Steps;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.outbound.OutboundHttp;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** HTTP to one upstream: the gateway's own headers only, no redirects, and a bound on the reply. */
final class UpstreamHttp implements AutoCloseable {

    private static final int PARSED_ON_EVENT_LOOP = 128 * 1024;

    /** While it is parsed, a reply is held as bytes, as the parser's characters and as text. */
    private static final long COPIES_OF_REPLY = 4;

    @SuppressWarnings("ArrayRecordComponent") // Passed once and never compared.
    record Reply(int status, @Nullable String retryAfter, byte[] body) {}

    private final String baseUrl;
    private final List<ConnectionProvider> connections = new ArrayList<>();
    /** A connection is made on the loop that asks for it, so with a pool for each loop a call never leaves its own. */
    private final Map<@Nullable EventExecutor, HttpClient> byLoop = new HashMap<>();

    private final HttpClient offLoop;

    private final UpstreamKey key;

    UpstreamHttp(UpstreamEndpoint endpoint, UpstreamKey key, OutboundHttp outbound) {
        this.key = key;
        baseUrl = endpoint.url();
        EventLoops.all().forEach(loop -> byLoop.put(loop, client(endpoint, outbound)));
        offLoop = client(endpoint, outbound);
        // Else the first recall would spend its deadline loading the resolver and TLS.
        offLoop.warmup().block();
    }

    private HttpClient client(UpstreamEndpoint endpoint, OutboundHttp outbound) {
        // As many as the bulkheads admit, so that no call waits for a connection.
        ConnectionProvider pool = OutboundHttp.connections(
                "upstream-" + endpoint.name(), UpstreamBreakers.maxReads(endpoint) + UpstreamBreakers.MAX_WRITES);
        connections.add(pool);
        return outbound.clientFor(endpoint.url(), pool)
                .doOnChannelInit((observer, channel, address) -> Steps.flushInTurn(channel))
                .headers(headers -> headers.set(HttpHeaderNames.ACCEPT, "application/json")
                        .set(HttpHeaderNames.USER_AGENT, "memgate"));
    }

    /** With no namespace, the path starts at the root. A large reply is given on a worker, to be parsed there. */
    Mono<Reply> exchange(@Nullable String namespace, UpstreamRequest<?> call, HeldBytes held) {
        String root = namespace == null
                ? ""
                : "/ns/" + UpstreamRequest.segment(namespace).replace("%3A", ":");
        UpstreamRequest.Body body = call.body;
        return byLoop.getOrDefault(EventLoops.current(), offLoop)
                .request(io.netty.handler.codec.http.HttpMethod.valueOf(call.method.name()))
                .uri(baseUrl + root + call.path)
                .send((request, out) -> {
                    request.requestHeaders().set(HttpHeaderNames.AUTHORIZATION, key.authorization());
                    if (body == null) {
                        return out;
                    }
                    request.requestHeaders()
                            .set(HttpHeaderNames.CONTENT_TYPE, body.contentType())
                            .setInt(HttpHeaderNames.CONTENT_LENGTH, body.bytes().length);
                    return out.sendByteArray(Mono.just(body.bytes()));
                })
                .response((response, content) -> content.collect(
                                () -> new GrowingBody(size -> {
                                    if (size > call.maxReplyBytes) {
                                        throw Problem.of(
                                                CallError.UPSTREAM_REPLY_TOO_LARGE,
                                                "Supermemory's reply is larger than %d MB."
                                                        .formatted(call.maxReplyBytes >> 20));
                                    }
                                    held.growTo(COPIES_OF_REPLY * size);
                                }),
                                GrowingBody::add)
                        .flatMap(whole -> {
                            var reply = new Reply(
                                    response.status().code(),
                                    response.responseHeaders().get(HttpHeaderNames.RETRY_AFTER),
                                    whole.joined());
                            return reply.body().length > PARSED_ON_EVENT_LOOP
                                    ? Mono.just(reply).publishOn(Schedulers.boundedElastic())
                                    : Steps.passOn(reply);
                        }))
                .single();
    }

    @Override
    public void close() {
        connections.forEach(ConnectionProvider::dispose);
    }
}
