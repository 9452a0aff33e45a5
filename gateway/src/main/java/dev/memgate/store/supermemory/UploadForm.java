package dev.memgate.store.supermemory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.memory.UploadedFile;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An upload as multipart/form-data (RFC 7578), made in memory: Netty's encoder would spill the file to disk. */
final class UploadForm {

    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]+/[\\w.+-]+");

    private UploadForm() {}

    /** Fields that are objects travel as JSON text. */
    static UpstreamRequest.Body encode(ObjectNode fields, UploadedFile upload) {
        String boundary = "memgate-" + UUID.randomUUID();
        String mimeType = mediaType(upload.mimeType());
        var head = new StringBuilder();
        String opening = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        fields.deepCopy()
                .put("fileType", upload.fileType())
                .put("mimeType", mimeType)
                .removeNulls()
                .forEachEntry((name, value) -> head.append(opening)
                        .append("\"%s\"\r\n\r\n%s\r\n"
                                .formatted(name, value.isString() ? value.stringValue() : value)));
        head.append(opening)
                .append("\"file\"; filename=\"%s\"\r\nContent-Type: %s\r\n\r\n"
                        .formatted(quotable(upload.name()), requireNonNullElse(mimeType, "application/octet-stream")));

        byte[] before = head.toString().getBytes(UTF_8);
        byte[] after = ("\r\n--" + boundary + "--\r\n").getBytes(UTF_8);
        ByteBuffer file = upload.bytes();
        byte[] form = new byte[before.length + file.remaining() + after.length];
        ByteBuffer.wrap(form).put(before).put(file).put(after);
        return new UpstreamRequest.Body("multipart/form-data; boundary=" + boundary, form);
    }

    /** The bare type/subtype, which is all that v5 takes. Without one, the upstream detects the type itself. */
    private static @Nullable String mediaType(@Nullable String hint) {
        String bare = hint == null ? "" : hint.split(";", 2)[0].strip();
        return MEDIA_TYPE.matcher(bare).matches() ? bare : null;
    }

    /** Escaped as browsers do it, so that a name cannot end its header. */
    private static String quotable(String name) {
        return name.replace("\\", "%5C")
                .replace("\"", "%22")
                .replace("\r", "%0D")
                .replace("\n", "%0A");
    }
}
