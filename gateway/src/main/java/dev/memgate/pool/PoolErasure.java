package dev.memgate.pool;

import dev.memgate.team.ErasurePart;
import java.util.List;
import org.springframework.stereotype.Component;

/** Erases a person's tag links and choices of team, the labels of their private pools, and their name as the author of a change. */
@Component
class PoolErasure implements ErasurePart {

    @Override
    public List<String> erasingAccess() {
        return List.of(
                "DELETE FROM tag_link WHERE member_id = :id", "DELETE FROM repository_choice WHERE member_id = :id");
    }

    @Override
    public List<String> erasingName() {
        return List.of(
                "UPDATE policy_version " + ErasurePart.asActor("changed_by"),
                "UPDATE adoption " + ErasurePart.asActor("created_by"),
                "UPDATE move " + ErasurePart.asActor("created_by"));
    }

    /** An adopted namespace keeps its name until now, because its deletes are addressed to that name. */
    @Override
    public List<String> erasingRemains() {
        return List.of("""
                UPDATE move SET pool = 'private:tag:%s'
                WHERE pool LIKE 'private:tag:%%' AND id IN (SELECT move_id FROM pool WHERE member_id = :id)""".formatted(LABEL), """
                UPDATE pool SET label = 'private:tag:%s-' || id
                WHERE member_id = :id AND label LIKE 'private:tag:%%'""".formatted(LABEL), """
                WITH renamed AS (
                    UPDATE side SET namespace = '%s-' || gen_random_uuid()
                    WHERE member_id = :id AND adopted_from IS NOT NULL RETURNING id, namespace)
                UPDATE adoption SET namespace = renamed.namespace, undone_at = coalesce(undone_at, now())
                FROM renamed WHERE side_id = renamed.id""".formatted(LABEL));
    }
}
