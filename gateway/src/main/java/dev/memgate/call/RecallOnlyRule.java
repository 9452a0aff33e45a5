package dev.memgate.call;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.Set;
import reactor.core.publisher.Mono;

/** What a recall-only token may do on the path of a change: nothing that is not listed here, whatever the door. */
final class RecallOnlyRule {
    private static final Set<String> HARMLESS = Set.of(
            // These change only the token itself.
            "token.revoke",
            "token.renew",
            // Plugins send this as they start, and nothing is kept.
            "settings.ignore",
            // These are refusals already, each with a reason of its own.
            "route.unknown",
            "route.refused",
            "mcp.message");

    private RecallOnlyRule() {}

    static Mono<Void> admit(IncomingCall incoming) {
        return incoming.caller().recallOnly() && !HARMLESS.contains(incoming.action())
                ? Mono.error(
                        Problem.of(CallError.RECALL_ONLY, "This token may only recall. Nothing was saved or changed."))
                : Mono.empty();
    }
}
