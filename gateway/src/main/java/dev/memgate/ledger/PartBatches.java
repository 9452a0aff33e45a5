package dev.memgate.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Groups parts so that one call to a store can carry each group, and so that little text is in memory at a time. */
public final class PartBatches {

    public static final int MAX_PARTS = 100;
    public static final int MAX_BYTES = 2 * 1024 * 1024;

    private PartBatches() {}

    /** In order, for fetching their text. */
    public static List<List<PartEntry>> of(List<PartEntry> parts) {
        return of(parts, PartEntry::bytes);
    }

    /** In order, where fetching a part brings so many bytes into memory. */
    public static List<List<PartEntry>> of(List<PartEntry> parts, ToIntFunction<PartEntry> size) {
        List<List<PartEntry>> batches = new ArrayList<>();
        List<PartEntry> batch = new ArrayList<>();
        long bytes = 0;
        for (PartEntry part : parts) {
            if (batches.isEmpty() || batch.size() == MAX_PARTS || bytes + size.applyAsInt(part) > MAX_BYTES) {
                batch = new ArrayList<>();
                batches.add(batch);
                bytes = 0;
            }
            batch.add(part);
            bytes += size.applyAsInt(part);
        }
        return batches;
    }
}
