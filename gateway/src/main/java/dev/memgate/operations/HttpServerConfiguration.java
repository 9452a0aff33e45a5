package dev.memgate.operations;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.memgate.http.EventLoops;
import dev.memgate.http.Steps;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.lang.management.ManagementFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.util.unit.DataSize;
import reactor.netty.NettyPipeline;

/** The limits on headers and idle time are in application.yaml. */
@Configuration(proxyBeanMethods = false)
class HttpServerConfiguration {

    private static final Logger log = LoggerFactory.getLogger("dev.memgate.Memgate");

    @Bean
    ReactorResourceFactory reactorResourceFactory() {
        var resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setLoopResources(EventLoops.SHARED);
        return resources;
    }

    @Bean
    NettyServerCustomizer boundHeadersAndExplainRefusals(
            @Value("${server.max-http-request-header-size}") DataSize headers,
            @Value("${server.netty.max-initial-line-length}") DataSize line) {
        // Reactor Netty has no setting for the number of headers, so its codec is replaced.
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxHeaderSize((int) headers.toBytes())
                .setMaxInitialLineLength((int) line.toBytes())
                .setHeadersFactory(new FewHeaders())
                .setTrailersFactory(new FewHeaders());
        return server -> server.doOnChannelInit((observer, channel, address) -> {
            // Absent while an operator's TLS or HTTP/2 settings are still choosing the protocol.
            if (channel.pipeline().get(NettyPipeline.HttpCodec) != null) {
                channel.pipeline()
                        .replace(NettyPipeline.HttpCodec, NettyPipeline.HttpCodec, new HttpServerCodec(limits));
                channel.pipeline().addAfter(NettyPipeline.HttpCodec, "bareRefusals", new BareRefusals());
            }
        });
    }

    @Bean
    NettyServerCustomizer flushInTurn() {
        return server -> server.doOnChannelInit((observer, channel, address) -> Steps.flushInTurn(channel));
    }

    /** Clients may take three quarters of the file descriptors. The database and the upstreams need the rest. */
    @Bean
    NettyServerCustomizer limitConnections() {
        return server -> ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        && unix.getMaxFileDescriptorCount() > 0
                ? server.maxConnections((int) Math.min(Integer.MAX_VALUE, unix.getMaxFileDescriptorCount() / 4 * 3))
                : server;
    }

    @EventListener
    void announce(WebServerInitializedEvent event) {
        String address = event.getApplicationContext().getEnvironment().getProperty("server.address");
        log.info("Listening on {} port {}", address, event.getWebServer().getPort());
    }
}
