package dev.memgate.identity;

import dev.memgate.team.ErasurePart;
import java.util.List;
import org.springframework.stereotype.Component;

/** Erases a person's ways in, and the labels of their tokens. */
@Component
class CredentialErasure implements ErasurePart {

    @Override
    public List<String> erasingAccess() {
        return List.of(
                "DELETE FROM provider_grant WHERE member_id = :id",
                "DELETE FROM browser_session WHERE member_id = :id",
                "DELETE FROM device_grant WHERE member_id = :id",
                "DELETE FROM oauth_code WHERE member_id = :id",
                "DELETE FROM oauth_login WHERE token_id IN (SELECT id FROM token WHERE member_id = :id)",
                "DELETE FROM device_guess WHERE member_id = :id",
                // A used link holds only a hash, and is how the gateway knows not to print another admin link.
                "DELETE FROM sign_in_link WHERE member_id = :id AND used_at IS NULL",
                "DELETE FROM invitation WHERE inviter_id = :id",
                """
                UPDATE token SET cli = '%1$s', machine = '%1$s', client = NULL, revoked_at = coalesce(revoked_at, now())
                WHERE member_id = :id AND (cli <> '%1$s' OR machine <> '%1$s' OR revoked_at IS NULL)""".formatted(LABEL));
    }

    @Override
    public List<String> erasingName() {
        return List.of("UPDATE invitation SET label = NULL WHERE label ~* :words");
    }
}
