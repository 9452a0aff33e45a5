package dev.memgate.outbound;

import dev.memgate.http.EventLoops;
import io.netty.handler.ssl.SslContext;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.transport.ProxyProvider;

/** Makes every HTTP client of the gateway. None follows a redirect. */
@Component
public final class OutboundHttp implements AutoCloseable {
    /** Shorter than the usual idle limits of load balancers, so that a call seldom meets a dead connection. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(20);

    private static final Duration PROXY_ADDRESS_KEPT = Duration.ofSeconds(30);

    private final OutboundSettings settings;
    private final @Nullable SslContext trust;
    private final ConnectionProvider shared = connections("outbound", 100);
    private final WebClient web;

    public OutboundHttp(OutboundSettings settings) {
        this.settings = settings;
        this.trust = settings.caFile() == null ? null : PrivateAuthorities.trusting(settings.caFile());
        HttpClient plain = direct(shared);
        var direct = new ReactorClientHttpConnector(plain);
        // With no proxy of its own, the gateway goes by the JVM's proxy properties, as Spring's clients do.
        var proxied = new ReactorClientHttpConnector(
                settings.proxy() == null ? plain.proxyWithSystemProperties() : proxied(plain));
        ClientHttpConnector byHost =
                (method, uri, request) -> (goesDirect(uri) ? direct : proxied).connect(method, uri, request);
        this.web = WebClient.builder().clientConnector(byHost).build();
    }

    /** For calls that are few, to any address. */
    public WebClient web() {
        return web;
    }

    /** For many calls to the one host that the URL names, over connections that the caller disposes of. */
    public HttpClient clientFor(String url, ConnectionProvider connections) {
        return goesDirect(URI.create(url)) ? direct(connections) : proxied(direct(connections));
    }

    public static ConnectionProvider connections(String name, int most) {
        return ConnectionProvider.builder(name)
                .maxConnections(most)
                .maxIdleTime(MAX_IDLE)
                .evictInBackground(MAX_IDLE)
                .lifo()
                .build();
    }

    @Override
    public void close() {
        shared.dispose();
    }

    /** It goes by the authority, since a URI has no host if the name has an underscore. */
    private boolean goesDirect(URI uri) {
        return settings.goesDirect(String.valueOf(uri.getRawAuthority()).replaceAll("^.*@|:\\d*$", ""));
    }

    private HttpClient direct(ConnectionProvider connections) {
        HttpClient client =
                HttpClient.create(connections).runOn(EventLoops.SHARED).followRedirect(false);
        SslContext tls = trust;
        return tls == null ? client : client.secure(spec -> spec.sslContext(tls));
    }

    /** The proxy looks up the destination's name. Its own is looked up again from time to time, off the event loops. */
    private HttpClient proxied(HttpClient client) {
        OutboundSettings.ProxyServer proxy = settings.proxy();
        if (proxy == null) {
            return client;
        }
        Mono<InetSocketAddress> address = Mono.fromCallable(
                        () -> new InetSocketAddress(InetAddress.getByName(proxy.host()), proxy.port()))
                .subscribeOn(Schedulers.boundedElastic())
                .cache(found -> PROXY_ADDRESS_KEPT, failure -> Duration.ZERO, () -> Duration.ZERO);
        return client.resolver(NoopAddressResolverGroup.INSTANCE)
                .proxyWhen((config, spec) -> address.map(found -> {
                    ProxyProvider.Builder tunnel =
                            spec.type(ProxyProvider.Proxy.HTTP).socketAddress(found);
                    return proxy.user() == null
                            ? tunnel
                            : tunnel.username(proxy.user()).password(user -> proxy.password());
                }));
    }
}
