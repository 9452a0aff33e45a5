package dev.memgate.identity.browser;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.IdentityError;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;

/**
 * One request from a browser.
 *
 * @param fields the query of a GET, or the form of a POST whose CSRF token has been checked
 * @param visitor who is signed in
 * @param action what the audit log calls it
 */
public record BrowserRequest(
        ServerWebExchange exchange,
        JsonFields fields,
        @Nullable Member visitor,
        String action) {

    private static final int MAX_CODE_LENGTH = 4096;

    /** The visitor, who must be signed in. */
    public Member person() {
        if (visitor == null) {
            throw Problem.of(IdentityError.SIGN_IN_STALE, "You are no longer signed in.");
        }
        return visitor;
    }

    /** A field that carries a code, empty when absent. */
    public String code(String key) {
        return requireNonNullElse(fields.optionalText(key, MAX_CODE_LENGTH), "").strip();
    }

    public AuditEvent event(AuditActor actor, List<UUID> changed, Map<String, String> details) {
        List<String> ids = changed.stream().map(UUID::toString).toList();
        return AuditEvent.of(RequestOrigin.of(exchange), actor, action, AuditEvent.OK, ids, details);
    }
}
