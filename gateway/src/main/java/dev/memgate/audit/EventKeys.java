package dev.memgate.audit;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The index keys of one batch of events, given their bodies. Most values recur in a batch, and are hashed once. */
final class EventKeys {
    private final Map<AuditSearchTerm, Map<String, Long>> known = new EnumMap<>(AuditSearchTerm.class);

    /** @param receipts of the documents, and the sides, whose text the event gave out */
    record Keys(Set<Long> terms, Set<Long> receipts) {}

    Keys of(JsonNode event) {
        var keys = new HashSet<Long>(32);
        add(keys, AuditSearchTerm.TEAM, event.path("team"));
        add(keys, AuditSearchTerm.TEAM, event.path("teamId"));
        add(keys, AuditSearchTerm.MEMBER, event.path("member"));
        add(keys, AuditSearchTerm.MEMBER, event.path("memberId"));
        add(keys, AuditSearchTerm.TOKEN, event.path("tokenId"));
        add(keys, AuditSearchTerm.MACHINE, event.path("machine"));
        add(keys, AuditSearchTerm.CLI, event.path("cli"));
        add(keys, AuditSearchTerm.SOURCE, event.path("source"));
        add(keys, AuditSearchTerm.SOURCE_MISMATCH, event.path("sourceMismatch"));
        add(keys, AuditSearchTerm.ACTION, event.path("action"));
        add(keys, AuditSearchTerm.OUTCOME, event.path("outcome"));
        add(keys, AuditSearchTerm.REQUEST, event.path("requestId"));
        event.path("pools").forEach(use -> add(keys, AuditSearchTerm.POOL, use.path("pool")));
        event.path("changed").forEach(id -> add(keys, AuditSearchTerm.DOCUMENT, id));
        var receipts = new HashSet<Long>();
        event.path("returned").forEach(id -> add(receipts, AuditSearchTerm.DOCUMENT, id));
        event.path("unattributedSides").forEach(side -> add(receipts, AuditSearchTerm.UNATTRIBUTED_SIDE, side));
        return new Keys(keys, receipts);
    }

    boolean matches(JsonNode event, AuditQuery query) {
        Keys held = of(event);
        return query.groups().stream()
                .allMatch(any -> any.stream()
                        .map(term -> key(term.getKey(), term.getValue()))
                        .anyMatch(key -> held.terms.contains(key) || held.receipts.contains(key)));
    }

    /** One key for all the events of a token, or of a member who used none. */
    long actor(JsonNode event) {
        String field = event.has("tokenId") ? "tokenId" : event.has("memberId") ? "memberId" : "member";
        return key(AuditSearchTerm.MEMBER, event.path(field).asString(""));
    }

    private void add(Set<Long> keys, AuditSearchTerm term, JsonNode value) {
        if (!value.isMissingNode()) {
            keys.add(key(term, value.asString()));
        }
    }

    private Long key(AuditSearchTerm term, String value) {
        return known.computeIfAbsent(term, first -> new HashMap<>()).computeIfAbsent(value, term::key);
    }
}
