package dev.memgate.incident;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.http.RequestOrigin;
import dev.memgate.pool.PoolSide;
import dev.memgate.team.Team;
import java.util.List;
import java.util.Map;

/** Somebody who is handling an incident of one team, on one request. Their rights have been checked. */
public record Investigator(Team team, AuditActor actor, RequestOrigin origin) {

    String name() {
        return actor.member();
    }

    AuditEvent did(String action, List<String> changed, Map<String, String> details) {
        return AuditEvent.of(origin, actor, action, AuditEvent.OK, changed, details);
    }

    /** An investigator who is shown text has received it like anybody else, and is on its exposure list. */
    AuditEvent read(String action, List<PoolSide> sides, List<String> returned, List<Long> unattributedSides) {
        List<AuditEvent.PoolUse> pools = sides.stream()
                .map(side -> new AuditEvent.PoolUse(null, null, side.pool(), side.isShared(), side.id()))
                .toList();
        return new AuditEvent(
                origin, actor, action, AuditEvent.OK, null, pools, List.of(), returned, unattributedSides, Map.of());
    }
}
