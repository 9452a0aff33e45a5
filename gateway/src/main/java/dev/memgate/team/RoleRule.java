package dev.memgate.team;

import dev.memgate.input.InputText;
import org.jspecify.annotations.Nullable;

/**
 * A line of the teams file that gives a role to whoever matches it.
 *
 * @param team the team's name, or null for an organisation role
 * @param role the name of a {@link Role} or {@link OrganisationRole}
 */
public record RoleRule(@Nullable String team, Kind kind, String value, String role) {

    public enum Kind {
        GROUP,
        EMAIL,
        SUBJECT,
        SERVICE_ACCOUNT
    }

    public RoleRule {
        value = switch (kind) {
            case GROUP -> foldGroup(value.strip());
            case SERVICE_ACCOUNT -> NameRules.fold(value);
            case EMAIL -> foldEmail(value);
            case SUBJECT -> value.strip();
        };
    }

    /** Leaves a name with a Kelvin sign or outer spaces unfolded, or whoever can make groups could imitate another's name. */
    public static String foldGroup(String group) {
        return group.contains("\u212A") || !group.equals(group.strip())
                ? InputText.repair(group)
                : NameRules.fold(group);
    }

    /** Folds only ASCII: Unicode's rules would turn the Kelvin sign into "k", and so one address into another. */
    public static String foldEmail(String email) {
        var folded = new StringBuilder();
        email.strip().chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }
}
