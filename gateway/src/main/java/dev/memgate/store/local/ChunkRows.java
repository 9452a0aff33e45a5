package dev.memgate.store.local;

import dev.memgate.database.SqlColumns;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Passage;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads chunks as passages. The SQL calls a chunk {@code c} and its part {@code p}. */
final class ChunkRows {
    static final String TYPE = "text";
    static final String TABLES = "local_chunk c JOIN local_part p ON p.seq = c.part_seq";

    /** Titles and summaries come from the first chunk that is not forgotten, so they never give a forgotten one away. */
    static final String OPENING = """
            (SELECT o.content FROM local_chunk o WHERE o.part_seq = p.seq AND NOT o.forgotten
             ORDER BY o.position LIMIT 1) AS opening""";

    static final String COLUMNS =
            "c.id, c.content, c.position, c.forgotten, p.id AS part_id, p.metadata::text, p.created_at, p.updated_at, "
                    + OPENING;

    private static final int TITLE_LENGTH = 80;
    private static final int EXCERPT_LENGTH = 500;

    private ChunkRows() {}

    static Passage read(Readable row, Passage.Kind kind) {
        String id = SqlColumns.text(row, "id");
        String partId = SqlColumns.text(row, "part_id");
        String text = SqlColumns.text(row, "content").strip();
        int position = SqlColumns.integer(row, "position");
        Metadata metadata = Json.storedMetadata(SqlColumns.json(row, "metadata"));
        Instant createdAt = SqlColumns.instant(row, "created_at");
        Instant updatedAt = SqlColumns.instant(row, "updated_at");
        var traits = new Passage.Traits(false, false, true, SqlColumns.flag(row, "forgotten"), 1);
        var source = new Passage.Source(partId, title(row), TYPE, summary(row), metadata, createdAt, updatedAt);
        return new Passage(id, kind, text, metadata, position, traits, createdAt, updatedAt, source, List.of());
    }

    static @Nullable String title(Readable row) {
        String summary = summary(row);
        return summary == null ? null : shorten(summary.lines().findFirst().orElse(""), TITLE_LENGTH);
    }

    static @Nullable String summary(Readable row) {
        String opening = row.get("opening", String.class);
        return opening == null ? null : excerpt(opening);
    }

    static String excerpt(String content) {
        return shorten(content.strip(), EXCERPT_LENGTH);
    }

    private static String shorten(String text, int length) {
        return text.length() <= length ? text : InputText.cut(text, length - 1) + "…";
    }
}
