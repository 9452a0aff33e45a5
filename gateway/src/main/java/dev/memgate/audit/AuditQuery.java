package dev.memgate.audit;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that have every one of some terms, within a time range.
 *
 * @param since the first moment that counts
 * @param until the first moment that does not
 */
public record AuditQuery(List<Map.Entry<AuditSearchTerm, String>> terms, Instant since, Instant until) {

    public static final AuditQuery ALL =
            new AuditQuery(List.of(), Instant.EPOCH, Instant.parse("9999-12-31T00:00:00Z"));

    /** Narrows the query. Nothing widens one, so a caller's scope cannot be undone by a filter. */
    public AuditQuery with(AuditSearchTerm term, String value) {
        return new AuditQuery(
                Stream.concat(terms.stream(), Stream.of(Map.entry(term, value))).toList(), since, until);
    }

    /** Narrows the time range by whichever ends are given. */
    public AuditQuery between(@Nullable Instant from, @Nullable Instant to) {
        return new AuditQuery(
                terms,
                from != null && from.isAfter(since) ? from : since,
                to != null && to.isBefore(until) ? to : until);
    }

    Long[] keys() {
        return terms.stream().map(term -> term.getKey().key(term.getValue())).toArray(Long[]::new);
    }
}
