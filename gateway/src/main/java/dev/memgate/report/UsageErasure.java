package dev.memgate.report;

import dev.memgate.team.ErasurePart;
import java.util.List;
import org.springframework.stereotype.Component;

/** Erases the tags and notes that a person used, and what their agents said about themselves. */
@Component
class UsageErasure implements ErasurePart {

    @Override
    public List<String> erasingAccess() {
        return List.of(
                "DELETE FROM tag_use WHERE member_id = :id",
                "DELETE FROM note_use WHERE member_id = :id",
                "DELETE FROM token_client WHERE token_id IN (SELECT id FROM token WHERE member_id = :id)");
    }
}
