package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.memory.WriteKind;
import io.r2dbc.spi.Readable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A part with its writer's name, and the kind and the first author of the document that it is in. */
public record SignedPart(
        PartEntry part,
        String member,
        WriteKind kind,
        UUID documentAuthor,
        @Nullable ImportedOrigin origin) {

    static SignedPart read(Readable row) {
        return new SignedPart(
                PartEntry.read(row),
                SqlColumns.text(row, "name"),
                SqlColumns.choice(row, "kind", WriteKind.class),
                SqlColumns.uuid(row, "began_by"),
                ImportedOrigin.read(row));
    }
}
