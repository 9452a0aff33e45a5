package dev.memgate.testing;

import dev.memgate.audit.AuditQuery;
import dev.memgate.audit.AuditSearch;
import dev.memgate.audit.AuditSearchTerm;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads the audit log. */
public final class Events {

    private Events() {}

    /** The newest hundred that match, newest first. */
    public static List<JsonNode> of(Gateway gateway, AuditSearchTerm term, Object value) {
        AuditQuery query = AuditQuery.ALL.with(term, value.toString());
        return List.copyOf(
                gateway.bean(AuditSearch.class).page(query, null, 100).block().events());
    }

    /** As "action outcome", oldest first. */
    public static List<String> outline(Gateway gateway, AuditSearchTerm term, Object value) {
        var lines = new ArrayList<String>();
        of(gateway, term, value)
                .forEach(event -> lines.add(
                        0,
                        event.path("action").asString() + " "
                                + event.path("outcome").asString()));
        return lines;
    }
}
