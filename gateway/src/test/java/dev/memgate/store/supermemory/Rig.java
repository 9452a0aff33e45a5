package dev.memgate.store.supermemory;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.memgate.limit.RecallSettings;
import dev.memgate.limit.RedisSettings;
import dev.memgate.limit.SharedRedis;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.outbound.OutboundHttp;
import dev.memgate.outbound.OutboundSettings;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoreWriter;
import dev.memgate.testing.FakeUpstream;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import reactor.core.publisher.Mono;

/** The store and its intake on a fake upstream of their own, with the budget's time in the test's hand. */
final class Rig implements AutoCloseable {

    final FakeUpstream fake = FakeUpstream.start();
    final MockClock time = new MockClock();
    final MeterRegistry meters = new SimpleMeterRegistry(SimpleConfig.DEFAULT, time);
    final PoolSide side = Sides.fresh(UUID.randomUUID(), "default");
    final StoreReader store;
    final StoreWriter intake;

    private final Upstreams upstreams;

    Rig() {
        this(100_000, Duration.ofSeconds(60));
    }

    /** The upstream named "twin" has the same key as the default one, and "stranger" has a wrong key. */
    Rig(int requestsPerMinute, Duration deadline) {
        upstreams = new Upstreams(
                List.of(
                        new UpstreamEndpoint("default", fake.url(), FakeUpstream.KEY, null, requestsPerMinute),
                        new UpstreamEndpoint("twin", fake.url(), FakeUpstream.KEY, null, requestsPerMinute * 2),
                        new UpstreamEndpoint("stranger", fake.url(), "sm_other", null, requestsPerMinute)),
                new BreakerSettings(20, Duration.ofHours(1)),
                new RecallSettings(deadline, Duration.ZERO),
                new SharedRedis(new RedisSettings(null, Duration.ofSeconds(1)), meters),
                new OutboundHttp(new OutboundSettings(null, List.of(), null)),
                meters,
                Clock.systemUTC());
        store = new SupermemoryReader(upstreams);
        intake = new SupermemoryWriter(upstreams);
    }

    static OutgoingPart part(String id, String content) {
        return part(id, content, Map.of());
    }

    static OutgoingPart part(String id, String content, Map<String, Object> metadata) {
        return new OutgoingPart(id, content, new Metadata(metadata).with(stamps(id)), IngestOptions.NONE, null);
    }

    static Metadata stamps(String partId) {
        return new Metadata(Map.of(ProvenanceStamp.PART, partId, ProvenanceStamp.DOCUMENT, "document-of-" + partId));
    }

    static Problem problem(Mono<?> call) {
        return assertThatExceptionOfType(Problem.class).isThrownBy(call::block).actual();
    }

    void add(OutgoingPart... parts) {
        intake.add(side, List.of(parts)).block();
    }

    Mono<List<SearchHit>> search(String query) {
        return search(side, query);
    }

    Mono<List<SearchHit>> search(PoolSide where, String query) {
        return store.search(
                where, SearchRequest.plain(query, SearchRequest.Mode.MEMORIES, 100, 0.6, MetadataFilter.NONE));
    }

    Mono<Void> write() {
        return intake.add(side, List.of(part(UUID.randomUUID().toString(), "A note.")));
    }

    FakeUpstream.Request lastRequest() {
        return fake.requests().get(fake.requests().size() - 1);
    }

    boolean isOpen(String breaker) {
        return meters.get("resilience4j.circuitbreaker.state")
                        .tags("name", breaker, "state", "open")
                        .gauge()
                        .value()
                == 1;
    }

    @Override
    public void close() {
        upstreams.close();
        fake.close();
    }
}
