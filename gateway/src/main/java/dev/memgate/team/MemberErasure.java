package dev.memgate.team;

import java.util.List;
import org.springframework.stereotype.Component;

/** Erases a person's roles, addresses and profile. */
@Component
class MemberErasure implements ErasurePart {

    @Override
    public List<String> erasingAccess() {
        return List.of(
                "DELETE FROM verified_email WHERE member_id = :id", "DELETE FROM role_grant WHERE member_id = :id");
    }

    /** The row stays, since the ledger and the audit log refer to its id. */
    @Override
    public List<String> erasingName() {
        return List.of("""
                UPDATE member SET name = :standIn, former_names = '{}', email = NULL, vouched_email = NULL,
                    issuer = '%s', subject = id::text, provider_groups = '{}', directory_groups = '{}',
                    suspended = true
                WHERE id = :id""".formatted(Member.ERASED_ISSUER));
    }
}
