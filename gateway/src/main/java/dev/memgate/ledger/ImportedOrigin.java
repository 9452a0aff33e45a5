package dev.memgate.ledger;

import io.r2dbc.spi.Readable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Who first wrote an imported text, and when. It is the file's claim, and the importer is still the text's writer. */
public record ImportedOrigin(
        @Nullable String byline, @Nullable Instant writtenAt) {

    /** Null if the row has neither. */
    static @Nullable ImportedOrigin read(Readable row) {
        var origin = new ImportedOrigin(row.get("byline", String.class), row.get("written_at", Instant.class));
        return origin.byline() == null && origin.writtenAt() == null ? null : origin;
    }
}
