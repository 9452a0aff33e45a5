package dev.memgate.audit;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Events as CSV (RFC 4180) in which no cell can run as a spreadsheet formula. */
public final class EventCsv {

    private static final String HEADER = "seq,time,requestId,action,outcome,team,member,memberId,tokenId,cli,machine,"
            + "source,sourceCli,sourceMachine,sourceMismatch,clientVersion,address,policyVersion,pools,changed,"
            + "returned,unattributedSides,details";
    private static final List<String> COLUMNS = List.of(HEADER.split(","));

    /**
     * Where a formula could begin: at the start of a cell, and wherever a spreadsheet that is set to split on semicolons
     * or tabs would start one, since it ignores quotes that open mid-cell. Full-width signs count in some locales.
     */
    private static final Pattern FORMULA =
            Pattern.compile("(^|[;\\t\\r\\n])(?=[\\p{Zs}\"]*+[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20])|^(?=[\\t\\r\\n])");

    private EventCsv() {}

    /** Starts with a byte order mark, without which Excel misreads UTF-8. */
    public static Flux<String> of(Flux<List<ObjectNode>> pages) {
        return pages.index((index, page) -> (index == 0 ? "\uFEFF" + HEADER + "\r\n" : "")
                + page.stream().map(EventCsv::row).collect(Collectors.joining()));
    }

    private static String row(JsonNode event) {
        return COLUMNS.stream().map(column -> cell(event.path(column))).collect(Collectors.joining(",", "", "\r\n"));
    }

    private static String cell(JsonNode value) {
        if (value.isMissingNode()) {
            return "";
        }
        String text = value.isValueNode() ? value.asString() : value.toString();
        return '"' + FORMULA.matcher(text).replaceAll("$1'").replace("\"", "\"\"") + '"';
    }
}
