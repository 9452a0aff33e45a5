package dev.memgate.access;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.http.RequestOrigin;
import dev.memgate.team.Team;
import java.util.List;
import java.util.Map;

/** An admin, or an owner of the team, who is handling an incident on one request. */
public record Investigator(Team team, AuditActor actor, RequestOrigin origin, boolean admin) {

    public String name() {
        return actor.member();
    }

    public AuditEvent did(String action, List<String> changed, Map<String, String> details) {
        return AuditEvent.of(origin, actor, action, AuditEvent.OK, changed, details);
    }
}
