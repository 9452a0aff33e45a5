package dev.memgate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.net.URLDecoder;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Reads query strings and HTML forms as {@link JsonFields}. A key that is given twice is refused, never guessed at. */
public final class FormFields {

    private static final int MAX_BYTES = 16 * 1024;

    private FormFields() {}

    public static JsonFields query(ServerHttpRequest request) {
        return parse(requireNonNullElse(request.getURI().getRawQuery(), ""));
    }

    public static Mono<JsonFields> body(ServerHttpRequest request) {
        return RequestBodies.read(request, MAX_BYTES).map(bytes -> parse(new String(bytes, UTF_8)));
    }

    public static JsonFields parse(String encoded) {
        ObjectNode values = Json.object();
        for (String pair : encoded.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String key = decode(parts[0]);
            if (values.has(key)) {
                throw Problem.invalid(InputText.cut(InputText.repair(key), 64), "must be given only once");
            }
            if (!key.isEmpty()) {
                values.put(key, parts.length == 1 ? "" : decode(parts[1]));
            }
        }
        return JsonFields.of(values, "");
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw Problem.of(CallError.INVALID_REQUEST, "A % in the form is not followed by two hex digits.");
        }
    }
}
