package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.memgate.input.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds every {@code /api} reply that any test sees against admin-api.yaml, from which the UI's types are made. */
public final class AdminContract {

    private static final JsonNode DOCUMENT = load();
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final Map<JsonNode, Schema> COMPILED = new ConcurrentHashMap<>();
    private static final List<PathPattern> PATHS = DOCUMENT.path("paths").propertyNames().stream()
            .map(PathPatternParser.defaultInstance::parse)
            .toList();

    private AdminContract() {}

    /** Each as "GET /api/teams/{team}". */
    public static List<String> routes() {
        return DOCUMENT.path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue().propertyNames().stream()
                        .filter(key -> !key.equals("parameters"))
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();
    }

    /** What the document says that one of its {@link #routes} does. */
    public static String summary(String route) {
        String[] parts = route.split(" ", 2);
        return DOCUMENT.path("paths")
                .path(parts[1])
                .path(parts[0].toLowerCase(Locale.ROOT))
                .required("summary")
                .asString();
    }

    static void check(HttpResponse<byte[]> reply) {
        String path = reply.uri().getRawPath();
        if (path.startsWith("/api/")) {
            String method = reply.request().method();
            String type = reply.headers().firstValue("Content-Type").orElse("").split(";", 2)[0];
            assertThat(breaches(method, path, reply.statusCode(), type, new String(reply.body(), UTF_8)))
                    .as("how the reply to %s %s departs from admin-api.yaml", method, path)
                    .isEmpty();
        }
    }

    /** None for a route that the document lacks, which another test reports. */
    public static List<String> breaches(String method, String path, int status, String type, String body) {
        JsonNode responses = PATHS.stream()
                .filter(pattern -> pattern.matches(PathContainer.parsePath(path)))
                .map(pattern -> DOCUMENT.path("paths")
                        .path(pattern.getPatternString())
                        .path(method.toLowerCase(Locale.ROOT))
                        .path("responses"))
                .findFirst()
                .orElse(Json.object());
        if (responses.isEmpty()) {
            return List.of();
        }
        JsonNode response =
                status >= 400 ? DOCUMENT.at("/components/responses/Problem") : responses.path(Integer.toString(status));
        JsonNode schema = response.path("content").path(type).path("schema");
        if (schema.isMissingNode()) {
            return status == 204 && response.isObject()
                    ? List.of()
                    : List.of("it has no %d reply of type %s".formatted(status, type));
        }
        Stream<String> values = switch (type) {
            case "application/json" -> Stream.of(body);
            case "application/x-ndjson" -> body.lines();
            default -> Stream.empty();
        };
        Schema compiled = COMPILED.computeIfAbsent(schema, AdminContract::compile);
        return values.flatMap(value -> compiled.validate(Json.MAPPER.readTree(value)).stream())
                .map(Object::toString)
                .toList();
    }

    private static Schema compile(JsonNode schema) {
        ObjectNode whole = ((ObjectNode) schema.deepCopy()).set("$defs", DOCUMENT.at("/components/schemas"));
        Schema compiled = SCHEMAS.getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"));
        compiled.initializeValidators();
        return compiled;
    }

    private static JsonNode load() {
        try (InputStream yaml = AdminContract.class.getResourceAsStream("/admin-api.yaml")) {
            JsonNode document = Json.MAPPER.valueToTree(new Yaml().load(yaml));
            close(document);
            return document;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The document leaves objects open, so that clients bear with later fields. Here an unlisted field is drift. */
    private static void close(JsonNode node) {
        node.forEach(AdminContract::close);
        if (node instanceof ObjectNode object && object.has("properties")) {
            object.put("additionalProperties", false);
        }
    }
}
