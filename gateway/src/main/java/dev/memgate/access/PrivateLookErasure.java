package dev.memgate.access;

import dev.memgate.team.ErasurePart;
import java.util.List;
import org.springframework.stereotype.Component;

/** Takes an erased person's name out of the records of private looks. */
@Component
class PrivateLookErasure implements ErasurePart {

    @Override
    public List<String> erasingName() {
        return List.of("UPDATE private_look " + ErasurePart.asActor("created_by"), "UPDATE private_look " + IN_REASON);
    }
}
