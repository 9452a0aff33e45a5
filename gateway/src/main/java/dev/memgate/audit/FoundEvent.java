package dev.memgate.audit;

import dev.memgate.input.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An event as a search shows it. */
record FoundEvent(SearchPlace place, ObjectNode event) {

    static FoundEvent of(SearchPlace place, JsonNode body) {
        return new FoundEvent(place, Json.object().put("seq", place.seq()).setAll((ObjectNode) body));
    }
}
