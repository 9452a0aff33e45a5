package dev.memgate.admin.audit;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.StreamedReplies;
import dev.memgate.audit.ChainCheck;
import dev.memgate.input.Json;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Verifying the audit chain without downloading it. */
@RestController
@RequiredArgsConstructor
class ChainRoutes {

    private final ChainCheck check;

    @PostMapping("/api/audit/verification")
    @Allowed(
            to = {ADMIN, AUDITOR},
            action = "audit.verify")
    Mono<Void> verify(ApiCall call) {
        return call.record(AuditedChange.of())
                .then(Mono.defer(() -> StreamedReplies.stream(
                        call, StreamedReplies.JSON_LINES, check.run().map(ChainRoutes::line))));
    }

    private static String line(ChainCheck.Progress progress) {
        return Json.MAPPER.writeValueAsString(progress) + "\n";
    }
}
