package dev.memgate.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Today's admin-api.yaml offers all that the released one did, and demands no more. */
class ReleasedApiTest {
    private static final String RELEASED = ReleasedFiles.text("admin-api.yaml");

    @Test
    void nothingIsLostAndNothingMoreIsRequired() throws IOException {
        assertThat(breaks(Files.readString(Path.of("src/main/resources/admin-api.yaml"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /api/me/tokens:               | /api/my/tokens:                         | lost GET /api/me/tokens
            "    delete:"                 | "    patch:"                            | lost DELETE
            name: active,                 | name: live,                             | query active
            fromTeamsFile                 | fromFile                                | .fromTeamsFile
            serviceAccount                | robot                                   | serviceAccount
            '204'                         | '202'                                   | " 204"
            "name: active, in: query,"    | "name: active, in: query, required: true," | requires active
            required: [query]             | "required: [query, pool]"               | requires pool
            "required: [tokens, next]"    | required: [tokens]                      | always has next
            "maximum: 500"                | "maximum: 100"                          | maximum
            """)
    void eachKindOfBreakIsSeen(String before, String after, String report) {
        assertThat(breaks(RELEASED.replace(before, after))).anyMatch(found -> found.contains(report));
    }

    private static List<String> breaks(String yaml) {
        var then = new Promises(RELEASED);
        var now = new Promises(yaml);
        var breaks = new ArrayList<String>();
        then.offers.stream().filter(offer -> !now.offers.contains(offer)).forEach(offer -> breaks.add("lost " + offer));
        now.demands.stream()
                // A new route, parameter or field may demand what it likes.
                .filter(demand -> then.offers.contains(demand.place()))
                .filter(demand -> then.demands.stream().noneMatch(earlier -> earlier.covers(demand)))
                .forEach(demand -> breaks.add(demand.place() + " " + demand.rule() + " " + demand.bound()));
        return breaks;
    }

    /** A rule for a request. Of two bounds, the higher is the stricter. */
    private record Demand(String place, String rule, double bound) {
        boolean covers(Demand later) {
            return place.equals(later.place) && rule.equals(later.rule) && bound >= later.bound;
        }
    }

    /** An OpenAPI document as flat statements, with its references followed. */
    private static final class Promises {
        private final Set<String> offers = new LinkedHashSet<>();
        private final List<Demand> demands = new ArrayList<>();
        private final JsonNode document;

        Promises(String yaml) {
            document = Json.MAPPER.valueToTree(new Yaml().load(yaml));
            document.path("paths")
                    .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                        if (operation.has("responses")) {
                            operation(method.toUpperCase(Locale.ROOT) + " " + path, operation, item.path("parameters"));
                        }
                    }));
        }

        private void operation(String place, JsonNode operation, JsonNode ofPath) {
            offers.add(place);
            Stream.concat(ofPath.valueStream(), operation.path("parameters").valueStream())
                    .map(this::follow)
                    .forEach(parameter -> {
                        String name = parameter.path("name").asString();
                        schema(
                                place + " " + parameter.path("in").asString() + " " + name,
                                parameter.path("schema"),
                                true);
                        demandIf(parameter.path("required").asBoolean(false), place, "requires " + name);
                    });
            JsonNode body = follow(operation.path("requestBody"));
            demandIf(body.path("required").asBoolean(false), place, "requires a body");
            content(place + " body", body, true);
            operation.path("responses").forEachEntry((status, response) -> {
                offers.add(place + " " + status);
                content(place + " " + status, follow(response), false);
            });
        }

        private void content(String place, JsonNode message, boolean request) {
            message.path("content")
                    .forEachEntry((type, media) -> schema(place + " " + type + " ", media.path("schema"), request));
        }

        private void schema(String place, JsonNode given, boolean request) {
            JsonNode schema = follow(given);
            offers.add(place);
            JsonNode type = schema.path("type");
            (type.isString() ? List.of(type) : type).forEach(name -> offers.add(place + " is " + name));
            schema.path("enum").forEach(value -> offers.add(place + " = " + value));
            schema.path("properties").forEachEntry((name, field) -> schema(place + "." + name, field, request));
            for (String key : List.of("oneOf", "anyOf", "allOf")) {
                schema.path(key).forEach(part -> schema(place, part, request));
            }
            for (String key : List.of("items", "additionalProperties")) {
                if (schema.path(key).isObject()) {
                    schema(place + "[]", schema.path(key), request);
                }
            }
            if (request) {
                demands(place, schema);
            } else {
                schema.path("required").forEach(name -> offers.add(place + " always has " + name.asString()));
            }
        }

        private void demands(String place, JsonNode schema) {
            schema.path("required").forEach(name -> demandIf(true, place, "requires " + name.asString()));
            demandIf(schema.has("enum"), place, "takes only listed values");
            demandIf(schema.has("pattern"), place, "must match " + schema.path("pattern"));
            schema.forEachEntry((key, bound) -> {
                if (key.startsWith("min") || key.startsWith("max")) {
                    demands.add(new Demand(place, key, key.startsWith("min") ? bound.asDouble() : -bound.asDouble()));
                }
            });
        }

        private void demandIf(boolean demanded, String place, String rule) {
            if (demanded) {
                demands.add(new Demand(place, rule, 0));
            }
        }

        private JsonNode follow(JsonNode node) {
            return node.has("$ref")
                    ? follow(document.at(node.path("$ref").asString().substring(1)))
                    : node;
        }
    }
}
