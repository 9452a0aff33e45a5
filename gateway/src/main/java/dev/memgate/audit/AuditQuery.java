package dev.memgate.audit;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that have every one of some terms, within a time range.
 *
 * @param anyOf groups of further terms, of each of which an event needs one
 * @param since the first moment that counts
 * @param until the first moment that does not
 */
public record AuditQuery(
        List<Map.Entry<AuditSearchTerm, String>> terms,
        List<List<Map.Entry<AuditSearchTerm, String>>> anyOf,
        Instant since,
        Instant until) {

    public static final AuditQuery ALL =
            new AuditQuery(List.of(), List.of(), Instant.EPOCH, Instant.parse("9999-12-31T00:00:00Z"));

    /** Narrows the query. Nothing widens one, so a caller's scope cannot be undone by a filter. */
    public AuditQuery with(AuditSearchTerm term, String value) {
        return new AuditQuery(
                Stream.concat(terms.stream(), Stream.of(Map.entry(term, value))).toList(), anyOf, since, until);
    }

    /**
     * The events of a token: the calls made with it, and the changes that name it, such as its issue and revocation.
     * Events have always been indexed by all the ids that they changed, so this finds those of earlier releases too.
     */
    public static AuditQuery ofToken(UUID tokenId) {
        String id = tokenId.toString();
        var either = List.of(Map.entry(AuditSearchTerm.TOKEN, id), Map.entry(AuditSearchTerm.DOCUMENT, id));
        return new AuditQuery(List.of(), List.of(either), ALL.since, ALL.until);
    }

    /** Narrows the query to events that have one of the values. */
    public AuditQuery withAny(AuditSearchTerm term, List<String> values) {
        if (values.size() == 1) {
            return with(term, values.get(0));
        }
        var group = values.stream().map(value -> Map.entry(term, value)).toList();
        return new AuditQuery(
                terms, Stream.concat(anyOf.stream(), Stream.of(group)).toList(), since, until);
    }

    /** Narrows the time range by whichever ends are given. */
    public AuditQuery between(@Nullable Instant from, @Nullable Instant to) {
        Instant later = from != null && from.isAfter(since) ? from : since;
        Instant earlier = to != null && to.isBefore(until) ? to : until;
        return new AuditQuery(terms, anyOf, later, earlier);
    }

    /** All the terms, in groups of each of which an event needs one. */
    List<List<Map.Entry<AuditSearchTerm, String>>> groups() {
        return Stream.concat(terms.stream().map(List::of), anyOf.stream()).toList();
    }

    static Long[] keys(List<Map.Entry<AuditSearchTerm, String>> terms) {
        return terms.stream().map(term -> term.getKey().key(term.getValue())).toArray(Long[]::new);
    }
}
