package dev.memgate.store;

import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.UploadedFile;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * What a store holds as one document of its own: a single write, or a slice of a long one. The ledger groups parts
 * into the documents that clients see.
 *
 * @param id stable across retries, and also stamped into the metadata
 * @param content empty for an upload
 */
public record OutgoingPart(
        String id,
        @With String content,
        Metadata metadata,
        IngestOptions options,
        @Nullable UploadedFile upload) {

    /** For giving a stored part its document's metadata anew. */
    public static OutgoingPart labelsOf(PartEntry part, DocumentEntry document, IngestOptions options) {
        return new OutgoingPart(part.id(), "", part.stamp(document.metadata(), document.kind()), options, null);
    }
}
