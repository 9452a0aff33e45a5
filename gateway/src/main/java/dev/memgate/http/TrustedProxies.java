package dev.memgate.http;

import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;

/**
 * Gives a request that came through a listed proxy its client's address, ahead of every handler. No other forwarding
 * header is ever read: the scheme and host come from {@link PublicUrl}.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class TrustedProxies implements HttpHandlerDecoratorFactory {

    /** Some load balancers add the client's port. */
    private static final Pattern WITH_PORT = Pattern.compile("([\\d.]+|\\[[^]]+]):\\d+");

    private final List<IpSubnetFilterRule> ranges;

    TrustedProxies(ProxySettings settings) {
        this.ranges = settings.ranges();
    }

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return ranges.isEmpty() ? handler : (request, response) -> handler.handle(fromClient(request), response);
    }

    private ServerHttpRequest fromClient(ServerHttpRequest request) {
        InetSocketAddress peer = request.getRemoteAddress();
        if (peer == null) {
            return request;
        }
        // Not getValuesAsList, for which a quote that the client leaves open swallows what the proxy added after it.
        String hops = String.join(",", request.getHeaders().getOrEmpty("X-Forwarded-For"));
        InetSocketAddress client = client(peer, List.of(hops.split(",", -1)));
        return client.equals(peer)
                ? request
                : request.mutate().remoteAddress(client).build();
    }

    /** Walks back from the peer for as long as a trusted proxy is speaking. The client wrote whatever lies beyond. */
    InetSocketAddress client(InetSocketAddress peer, List<String> forwardedFor) {
        InetSocketAddress client = peer;
        for (int hop = forwardedFor.size() - 1; hop >= 0 && isTrusted(client); hop--) {
            String text = forwardedFor.get(hop).strip();
            Matcher withPort = WITH_PORT.matcher(text);
            InetAddress address =
                    NetUtil.createInetAddressFromIpAddressString(withPort.matches() ? withPort.group(1) : text);
            if (address == null) {
                break;
            }
            client = new InetSocketAddress(address, 0);
        }
        return client;
    }

    private boolean isTrusted(InetSocketAddress address) {
        return ranges.stream().anyMatch(range -> range.matches(address));
    }
}
