package dev.memgate.admin;

import dev.memgate.team.Team;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the audit log is told of a change.
 *
 * @param team the team concerned, if the path does not name it
 */
public record AuditedChange(@Nullable Team team, List<String> ids, Map<String, String> details) {

    public static AuditedChange of(Object... ids) {
        return new AuditedChange(null, Arrays.stream(ids).map(Object::toString).toList(), Map.of());
    }

    public AuditedChange in(Team concerned) {
        return new AuditedChange(concerned, ids, details);
    }

    public AuditedChange with(String key, Object value) {
        var more = new LinkedHashMap<>(details);
        more.put(key, value.toString());
        return new AuditedChange(team, ids, more);
    }
}
