package dev.memgate.tracing;

import dev.memgate.http.FailureReports;
import dev.memgate.outbound.CollectorAddress;
import dev.memgate.outbound.OutboundHttp;
import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.common.export.HttpResponse;
import io.opentelemetry.sdk.common.export.HttpSender;
import io.opentelemetry.sdk.common.export.HttpSenderProvider;
import io.opentelemetry.sdk.common.export.MessageWriter;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import reactor.core.publisher.Mono;

/** Carries the OpenTelemetry exporter's requests over the gateway's own client, and so through its proxy. */
@RequiredArgsConstructor
final class OtlpSender implements HttpSender {
    private record StatusOnly(int status) implements HttpResponse {
        @Override
        public int getStatusCode() {
            return status;
        }

        @Override
        public String getStatusMessage() {
            return "";
        }

        @Override
        public byte[] getResponseBody() {
            return new byte[0];
        }
    }

    private final CollectorAddress collector;
    private final OutboundHttp outbound;

    SpanExporter exporter() {
        HttpSenderProvider provider = config -> this;
        return OtlpHttpSpanExporter.builder()
                .setComponentLoader(new ComponentLoader() {
                    @Override
                    public <T> Iterable<T> load(Class<T> type) {
                        return type.isInstance(provider) ? List.of(type.cast(provider)) : List.of();
                    }
                })
                .build();
    }

    @Override
    public void send(MessageWriter message, Consumer<HttpResponse> onResponse, Consumer<Throwable> onError) {
        Mono.fromCallable(() -> {
                    var body = new ByteArrayOutputStream();
                    message.writeMessage(body);
                    return body.toByteArray();
                })
                .flatMap(body -> collector.post(outbound.web(), "application/x-protobuf", body))
                .subscribe(
                        status -> onResponse.accept(new StatusOnly(status)),
                        failure -> onError.accept(new IOException(FailureReports.describe(failure))));
    }

    @Override
    public CompletableResultCode shutdown() {
        return CompletableResultCode.ofSuccess();
    }
}
