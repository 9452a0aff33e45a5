package dev.memgate.access;

import dev.memgate.ledger.PartEntry;
import dev.memgate.store.StoredPart;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parts of one document that are shown as one text: all of them, or a single one.
 *
 * @param withText false if only the first part's title and summary are wanted
 */
public record TextSpan(ReadGrant grant, List<PartEntry> parts, boolean withText) {

    /**
     * What the reader found of a span.
     *
     * @param text null if it was not asked for or none of it could be had. A long one is a placeholder, which is not to
     *     be cut or measured
     * @param progress by part id, for the parts that were found
     */
    public record Shown(
            @Nullable String title,
            String type,
            @Nullable String summary,
            @Nullable String text,
            Map<String, StoredPart.Progress> progress) {}
}
