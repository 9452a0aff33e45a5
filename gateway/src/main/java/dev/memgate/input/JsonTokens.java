package dev.memgate.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Walks JSON token by token, with no tree. Each method starts at a value's first token and ends at its last. */
public final class JsonTokens {

    private JsonTokens() {}

    /**
     * Gives the reader each field's name, with the parser at its value. A value that the reader leaves alone is skipped.
     * Anything but an object has no fields.
     */
    public static void eachField(JsonParser json, Consumer<String> reader) {
        if (json.hasToken(JsonToken.START_OBJECT)) {
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                reader.accept(name);
                json.skipChildren();
            }
        } else {
            json.skipChildren();
        }
    }

    /** Reads one field of an object, and throws if there is none. */
    public static <T> T field(JsonParser json, String name, Function<JsonParser, T> reader) {
        List<T> found = new ArrayList<>(1);
        eachField(json, each -> {
            if (each.equals(name)) {
                found.add(reader.apply(json));
            }
        });
        return found.get(0);
    }

    /** Reads each item of an array, and throws at anything but an array. */
    public static <T> List<T> items(JsonParser json, Function<JsonParser, T> reader) {
        if (!json.hasToken(JsonToken.START_ARRAY)) {
            throw new IllegalArgumentException("Not an array");
        }
        List<T> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(reader.apply(json));
            json.skipChildren();
        }
        return items;
    }
}
