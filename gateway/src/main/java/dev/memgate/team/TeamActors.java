package dev.memgate.team;

import dev.memgate.audit.AuditActor;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names, for the audit log, whoever acts without an agent's token. */
public final class TeamActors {

    private TeamActors() {}

    /** The team is the one that the event concerns, whose owners can then see it. */
    public static AuditActor of(@Nullable Team team, @Nullable UUID memberId, String name) {
        return new AuditActor(
                team == null ? null : team.id(), team == null ? null : team.name(), memberId, name, null, null, null);
    }

    public static AuditActor of(@Nullable Team team, Member member) {
        return of(team, member.id(), member.name());
    }
}
