package dev.memgate.incident;

import dev.memgate.team.ErasurePart;
import java.util.List;
import org.springframework.stereotype.Component;

/** Takes an erased person's name out of the records of incidents. */
@Component
class IncidentErasure implements ErasurePart {

    @Override
    public List<String> erasingName() {
        return List.of(
                "UPDATE quarantine " + ErasurePart.asActor("created_by"),
                "UPDATE quarantine " + ErasurePart.asActor("lifted_by"),
                "UPDATE quarantine " + IN_REASON,
                "UPDATE purge " + ErasurePart.asActor("created_by"),
                "UPDATE purge " + IN_REASON,
                "UPDATE sweep " + ErasurePart.asActor("created_by"),
                "UPDATE sweep " + IN_REASON);
    }
}
