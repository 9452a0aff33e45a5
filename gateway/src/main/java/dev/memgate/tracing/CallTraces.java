package dev.memgate.tracing;

import dev.memgate.memory.Problem;
import dev.memgate.outbound.CollectorAddress;
import dev.memgate.outbound.OutboundHttp;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.time.Duration;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Makes a span of a call and of each of its steps. While tracing is off, each method gives back the very work that it was
 * given. Names must be the gateway's own words.
 */
@Component
public final class CallTraces implements AutoCloseable {
    private final @Nullable SdkTracerProvider provider;
    private final @Nullable Tracer tracer;

    CallTraces(TracingSettings settings, OutboundHttp outbound) {
        CollectorAddress collector = settings.collector();
        provider = collector == null
                ? null
                : SdkTracerProvider.builder()
                        .setResource(Resource.getDefault().toBuilder()
                                .put("service.name", "memgate")
                                .build())
                        .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(settings.sample())))
                        .addSpanProcessor(BatchSpanProcessor.builder(new OtlpSender(collector, outbound).exporter())
                                .setScheduleDelay(Duration.ofSeconds(1))
                                .build())
                        .build();
        tracer = provider == null ? null : provider.get("dev.memgate");
    }

    /** Begins a trace. A caller's traceparent is not followed, so no agent can choose to be sampled. */
    public Mono<Void> call(String action, String requestId, IntSupplier status, Mono<Void> work) {
        Tracer on = tracer;
        return on == null
                ? work
                : Mono.defer(() -> {
                    Span span = on.spanBuilder(action)
                            .setNoParent()
                            .setSpanKind(SpanKind.SERVER)
                            .setAttribute("memgate.request_id", requestId)
                            .startSpan();
                    return !span.isRecording()
                            ? work
                            : within(span, work.doOnSuccess(sent -> {
                                span.setAttribute("http.response.status_code", status.getAsInt());
                                span.setStatus(status.getAsInt() >= 500 ? StatusCode.ERROR : StatusCode.UNSET);
                            }));
                });
    }

    /** It makes no span outside a traced call. */
    public <T> Mono<T> step(String name, Mono<T> work) {
        Tracer on = tracer;
        return on == null
                ? work
                : Mono.deferContextual(context -> context.<Span>getOrEmpty(Span.class)
                        .map(parent -> within(
                                on.spanBuilder(name)
                                        .setParent(Context.root().with(parent))
                                        .startSpan(),
                                work))
                        .orElse(work));
    }

    @Override
    public void close() {
        if (provider != null) {
            provider.close();
        }
    }

    /** A failure's message can quote a request, so only its code is kept. A span ends before the next step starts. */
    private static <T> Mono<T> within(Span span, Mono<T> work) {
        return work.doOnError(failure -> span.setStatus(StatusCode.ERROR)
                        .setAttribute(
                                "error.type",
                                failure instanceof Problem problem
                                        ? problem.error().code()
                                        : failure.getClass().getSimpleName())
                        .end())
                .doOnSuccess(value -> span.end())
                .doOnCancel(span::end)
                .contextWrite(context -> context.put(Span.class, span));
    }
}
