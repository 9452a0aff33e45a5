package dev.memgate.audit;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.http.RequestOrigin;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * One call or change. The components are the fields of the stored event, so their names must stay as they are.
 *
 * @param action what was asked, as {@code noun.verb}: "memory.search", "token.revoke"
 * @param outcome {@link #OK}, or the code of the refusal or failure
 * @param pools the pool sides that the call was resolved to
 * @param changed ids of the documents, memories or other things written or deleted
 * @param returned ids of the documents whose text the reply held
 * @param unattributedSides ids of the sides from which the reply held text that names no document
 * @param details further short facts, none of them free text from an agent
 */
public record AuditEvent(
        @JsonUnwrapped @JsonIncludeProperties({"requestId", "source", "clientVersion", "address"})
        RequestOrigin origin,

        @JsonUnwrapped AuditActor actor,
        String action,
        String outcome,
        @With @Nullable Long policyVersion,
        @With @JsonInclude(NON_EMPTY) List<PoolUse> pools,
        @JsonInclude(NON_EMPTY) List<String> changed,
        @JsonInclude(NON_EMPTY) List<String> returned,
        @JsonInclude(NON_EMPTY) List<Long> unattributedSides,
        @JsonInclude(value = NON_EMPTY, content = NON_NULL) Map<String, String> details) {

    public static final String OK = "ok";

    /** How a tag became a pool. The tag and rule are null for a call by id, the side for a pool never written to. */
    public record PoolUse(
            @Nullable String tag,
            @Nullable Integer rule,
            String pool,
            boolean shared,
            @Nullable Long sideId) {}

    /** An event of the gateway's own work, which no request started. */
    public static AuditEvent ofGateway(String action, String outcome, Map<String, String> details) {
        return of(RequestOrigin.gateway(), AuditActor.GATEWAY, action, outcome, List.of(), details);
    }

    /** A change to one thing that no request asked for. */
    public static AuditEvent ofBackgroundChange(
            AuditActor actor, String action, UUID changed, Map<String, String> details) {
        return of(RequestOrigin.gateway(), actor, action, OK, List.of(changed.toString()), details);
    }

    /** An event that touches no pool: a sign-in, an admin change, or a refusal of either. */
    public static AuditEvent of(
            RequestOrigin origin,
            AuditActor actor,
            String action,
            String outcome,
            List<String> changed,
            Map<String, String> details) {
        return new AuditEvent(origin, actor, action, outcome, null, List.of(), changed, List.of(), List.of(), details);
    }
}
