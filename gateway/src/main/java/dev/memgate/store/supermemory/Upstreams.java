package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNull;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.limit.RecallSettings;
import dev.memgate.limit.SharedRedis;
import dev.memgate.limit.UpstreamBudget;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.outbound.OutboundHttp;
import dev.memgate.pool.PoolSide;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Every configured upstream, by the name that policies and pools know it by. */
final class Upstreams implements AutoCloseable, JobOwner {

    private final Map<String, Upstream> byName = new HashMap<>();
    private final List<UpstreamKey> keys = new ArrayList<>();

    Upstreams(
            List<UpstreamEndpoint> endpoints,
            BreakerSettings breaker,
            RecallSettings recall,
            SharedRedis redis,
            OutboundHttp outbound,
            MeterRegistry meters,
            Clock clock) {
        // The vendor counts by key, so names that share a key share its budget.
        var budgets = new HashMap<String, UpstreamBudget>();
        endpoints.stream()
                .collect(Collectors.toMap(UpstreamEndpoint::key, UpstreamEndpoint::requestsPerMinute, Math::min))
                .forEach((key, perMinute) -> budgets.put(
                        key, new UpstreamBudget(key, perMinute, meters.config().clock()::monotonicTime, redis)));
        // A tenth of the deadline is left for auditing and sending a stale or partial answer.
        Duration readTimeout = recall.deadline().multipliedBy(9).dividedBy(10);
        var breakers = new UpstreamBreakers(breaker, meters);
        for (UpstreamEndpoint endpoint : endpoints) {
            UpstreamBudget budget = requireNonNull(budgets.get(endpoint.key()));
            var signals = new UpstreamSignals(endpoint.name(), budget, meters, clock);
            UpstreamGate reads = breakers.forReads(endpoint);
            UpstreamGate writes = breakers.forWrites(endpoint.name());
            var key = new UpstreamKey(endpoint);
            keys.add(key);
            var upstream = new Upstream(
                    new UpstreamHttp(endpoint, key, outbound), budget, reads, writes, signals, readTimeout, clock);
            byName.put(endpoint.name(), upstream);
        }
    }

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(
                Duration.ofSeconds(2),
                "read the upstreams' key files",
                () -> Mono.fromRunnable(() -> keys.forEach(UpstreamKey::reload))
                        .subscribeOn(Schedulers.boundedElastic())));
    }

    Set<String> names() {
        return Set.copyOf(byName.keySet());
    }

    /** Throws for an upstream that has left the configuration while pools still live on it. */
    Upstream named(String name) {
        Upstream upstream = byName.get(name);
        if (upstream == null) {
            throw Problem.of(
                    CallError.STORE_NOT_CONFIGURED,
                    "This pool lives on the store \"%s\", which is not configured.".formatted(name));
        }
        return upstream;
    }

    /** The call is built on subscription, so that a filter that cannot be translated fails the Mono. */
    <T> Mono<T> send(PoolSide side, Supplier<UpstreamRequest<T>> call) {
        return Mono.deferContextual(
                bill -> named(side.store()).send(side.teamId(), side.namespace(), call.get(), bill));
    }

    <T> Mono<T> send(PoolSide side, UpstreamRequest<T> call) {
        return send(side, () -> call);
    }

    @Override
    public void close() {
        byName.values().forEach(Upstream::close);
    }
}
