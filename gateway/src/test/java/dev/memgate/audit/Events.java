package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.RequestOrigin;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Events for tests. */
final class Events {

    private Events() {}

    static AuditActor actor(String team, String member) {
        return new AuditActor(
                id(team), team, id(team + member), member, id("token" + team + member), "codex", member + "-laptop");
    }

    static RequestOrigin origin(String source) {
        return new RequestOrigin(UUID.randomUUID().toString(), "192.0.2.1", source, "Supermemory/JS 4.25.4");
    }

    static AuditEvent recall(AuditActor actor, String... returned) {
        var pool = new AuditEvent.PoolUse("main", 4, "shared:widgets", true, 7L);
        return new AuditEvent(
                origin("codex-laptop"),
                actor,
                "memory.search",
                AuditEvent.OK,
                3L,
                List.of(pool),
                List.of(),
                List.of(returned),
                List.of(),
                Map.of());
    }

    static AuditEvent refusal(AuditActor actor, String outcome) {
        return AuditEvent.of(origin(null), actor, "memory.search", outcome, List.of(), Map.of());
    }

    static String team() {
        return "team-" + UUID.randomUUID();
    }

    private static UUID id(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }
}
