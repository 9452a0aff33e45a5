package dev.memgate.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An uploaded file. The type hints are the client's own, where it gave any. */
public record UploadedFile(
        String name,
        ByteBuffer bytes,
        @Nullable String fileType,
        @Nullable String mimeType) {

    /** A view that the caller may consume. */
    @Override
    public ByteBuffer bytes() {
        return bytes.asReadOnlyBuffer();
    }
}
