package dev.memgate.team;

import java.util.List;

/**
 * A package's part in erasing a person: the SQL that takes them out of that package's own tables. Every statement can
 * use {@code :id}, the person's id, and must be safe to repeat. Packages take their turns in no particular order.
 */
public interface ErasurePart {

    /** Stands where a CLI, a machine, a source or a tag was. */
    String LABEL = "erased";

    /** Follows the table in an update that takes the person's names and addresses out of its column {@code reason}. */
    String IN_REASON = "SET reason = regexp_replace(reason, :words, :standIn, 'gi') WHERE reason ~* :words";

    /** Follows the table in an update that replaces the person's name in a column which says who acted. */
    static String asActor(String column) {
        return "SET %1$s = :standIn WHERE %1$s = ANY(:names)".formatted(column);
    }

    /** Removes roles, credentials and what agents said about themselves. Runs at the request, and again at the end. */
    default List<String> erasingAccess() {
        return List.of();
    }

    /** Replaces the person's name with {@code :standIn}. Runs at the request. */
    default List<String> erasingName() {
        return List.of();
    }

    /** Removes what was needed to delete the person's memories. Runs once every store has deleted them. */
    default List<String> erasingRemains() {
        return List.of();
    }
}
