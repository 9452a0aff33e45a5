package dev.memgate.database;

/** The stretch of an ordered list that a query fetches: its {@code OFFSET} and its {@code LIMIT}. */
public record PageRange(int offset, int limit) {

    /** Goes at the end of a query, after an {@code ORDER BY} that leaves no ties. */
    public String sql() {
        return " OFFSET " + offset + " LIMIT " + limit;
    }
}
