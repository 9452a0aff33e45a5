package dev.memgate.audit;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Checks the whole chain in place, as {@code verify-audit} checks an export of it. */
@Component
@RequiredArgsConstructor
public class ChainCheck {

    /** How many events have passed so far. The last report has a verdict. */
    public record Progress(
            long events, @JsonUnwrapped @Nullable Verdict verdict) {}

    public record Verdict(boolean verified, String message) {}

    private final ChainExport export;

    public Flux<Progress> run() {
        return export.open(null).flatMapMany(text -> {
            var verifier = new ExportVerifier();
            return text.publishOn(Schedulers.boundedElastic(), 1)
                    .map(piece -> read(verifier, piece))
                    .concatWith(Mono.fromSupplier(() -> finish(verifier)))
                    .takeUntil(progress -> progress.verdict() != null);
        });
    }

    private static Progress read(ExportVerifier verifier, String piece) {
        try {
            for (String line : piece.lines().toList()) {
                verifier.read(line);
            }
            return new Progress(verifier.eventsRead(), null);
        } catch (ExportVerifier.Fault fault) {
            return failed(verifier, fault);
        }
    }

    private static Progress finish(ExportVerifier verifier) {
        try {
            String key = verifier.finish().key().fingerprint();
            var verdict = new Verdict(true, "The log is whole and unchanged. Key fingerprint: " + key);
            return new Progress(verifier.eventsRead(), verdict);
        } catch (ExportVerifier.Fault fault) {
            return failed(verifier, fault);
        }
    }

    private static Progress failed(ExportVerifier verifier, ExportVerifier.Fault fault) {
        return new Progress(
                verifier.eventsRead(), new Verdict(false, "An export fails at " + fault.getMessage() + "."));
    }
}
