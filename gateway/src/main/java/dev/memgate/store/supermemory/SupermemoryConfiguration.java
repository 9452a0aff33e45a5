package dev.memgate.store.supermemory;

import dev.memgate.limit.RecallSettings;
import dev.memgate.limit.SharedRedis;
import dev.memgate.outbound.OutboundHttp;
import dev.memgate.store.UpstreamNames;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class SupermemoryConfiguration {

    @Bean
    Upstreams upstreams(
            UpstreamSettings settings,
            BreakerSettings breaker,
            RecallSettings recall,
            SharedRedis redis,
            OutboundHttp outbound,
            MeterRegistry meters,
            Clock clock) {
        return new Upstreams(settings.endpoints(), breaker, recall, redis, outbound, meters, clock);
    }

    @Bean
    UpstreamNames upstreamNames(Upstreams upstreams) {
        return new UpstreamNames(upstreams.names());
    }
}
