package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.UploadedFile;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ReactiveHttpInputMessage;
import org.springframework.http.codec.multipart.DefaultPartHttpMessageReader;
import org.springframework.http.codec.multipart.Part;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A multipart upload: one file, and its other parts as fields. It is parsed in memory and never touches the disk. */
public record UploadedForm(UploadedFile upload, JsonFields fields) {

    private static final int MAX_PARTS = 32;
    private static final int MAX_NAME_LENGTH = 255;
    private static final Pattern MIME_TYPE = Pattern.compile("[A-Za-z0-9][\\w.+-]*/[A-Za-z0-9][\\w.+-]*");
    private static final Map<String, String> FILE_TYPES =
            Map.of("text", "text", "pdf", "pdf", "image", "image", "video", "video", "audio", "audio");

    /** The parts that hold JSON as text. */
    private static final Set<String> JSON_PARTS = Set.of("metadata", "group", "filterByMetadata");

    private record Piece(String name, @Nullable String fileName, ByteBuffer bytes) {}

    static Mono<UploadedForm> parse(HttpHeaders headers, byte[] body) {
        var reader = new DefaultPartHttpMessageReader();
        reader.setMaxInMemorySize(-1);
        reader.setMaxParts(MAX_PARTS);
        var message = new ReactiveHttpInputMessage() {
            @Override
            public Flux<DataBuffer> getBody() {
                return Flux.just(DefaultDataBufferFactory.sharedInstance.wrap(body));
            }

            @Override
            public HttpHeaders getHeaders() {
                return headers;
            }
        };
        return Flux.defer(() -> reader.read(ResolvableType.forClass(Part.class), message, Map.of()))
                .concatMap(UploadedForm::piece)
                .collectList()
                .onErrorMap(failure -> Problem.of(
                        CallError.INVALID_REQUEST,
                        "The body must be multipart/form-data with at most " + MAX_PARTS + " parts."))
                .map(UploadedForm::of);
    }

    private static Mono<Piece> piece(Part part) {
        return DataBufferUtils.join(part.content())
                .map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    buffer.read(bytes);
                    DataBufferUtils.release(buffer);
                    return bytes;
                })
                .defaultIfEmpty(new byte[0])
                .map(bytes -> new Piece(
                        part.name(), part.headers().getContentDisposition().getFilename(), ByteBuffer.wrap(bytes)));
    }

    private static UploadedForm of(List<Piece> pieces) {
        ObjectNode values = Json.object();
        Set<String> seen = new HashSet<>();
        Piece file = null;
        for (Piece piece : pieces) {
            if (!seen.add(piece.name())) {
                throw Problem.of(CallError.INVALID_REQUEST, "Each part of the form may come only once.");
            }
            if (piece.name().equals("file")) {
                file = piece;
            } else {
                values.set(piece.name(), value(piece));
            }
        }
        if (file == null || !file.bytes().hasRemaining()) {
            throw Problem.invalid("file", file == null ? "is required" : "must not be empty");
        }
        JsonFields fields = JsonFields.of(values, "");
        String mimeType = fields.optionalText("mimeType", MAX_NAME_LENGTH);
        if (mimeType != null && !MIME_TYPE.matcher(mimeType).matches()) {
            throw Problem.invalid("mimeType", "must have the form type/subtype");
        }
        String name = InputText.cut(InputText.repair(requireNonNullElse(file.fileName(), "file")), MAX_NAME_LENGTH);
        String fileType = fields.has("fileType") ? fields.choice("fileType", FILE_TYPES, "text") : null;
        return new UploadedForm(new UploadedFile(name, file.bytes(), fileType, mimeType), fields);
    }

    private static JsonNode value(Piece piece) {
        String text = UTF_8.decode(piece.bytes()).toString();
        if (piece.name().equals("containerTags")) {
            return text.stripLeading().startsWith("[")
                    ? Json.parse(text, piece.name())
                    : Json.array().add(text);
        }
        return JSON_PARTS.contains(piece.name()) && !text.isBlank()
                ? Json.parse(text, piece.name())
                : text.isBlank() ? Json.object().nullNode() : Json.object().stringNode(text);
    }
}
