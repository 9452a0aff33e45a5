package dev.memgate.audit;

import dev.memgate.http.RequestOrigin;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** An event as the JSON that is stored, hashed and exported. Parts that do not apply are left out. */
final class EventFormat {

    private static final int MAX_TEXT_LENGTH = 1000;
    private static final int USUAL_LENGTH = 1024;

    private EventFormat() {}

    static String body(AuditEvent event, Instant time) {
        var text = new StringWriter(USUAL_LENGTH);
        try (JsonGenerator body = Json.MAPPER.createGenerator(text)) {
            body.writeStartObject();
            body.writeStringProperty("id", UUID.randomUUID().toString());
            body.writeStringProperty("time", time.truncatedTo(ChronoUnit.MICROS).toString());
            put(body, "requestId", event.origin().requestId());
            put(body, "action", event.action());
            put(body, "outcome", event.outcome());
            putActor(body, event.actor());
            putOrigin(body, event.origin(), event.actor().cli());
            if (event.policyVersion() != null) {
                body.writeNumberProperty("policyVersion", event.policyVersion());
            }
            putAll(body, "pools", event.pools(), use -> putPool(body, use));
            putAll(body, "changed", event.changed(), id -> body.writeString(clean(id)));
            putAll(body, "returned", event.returned(), id -> body.writeString(clean(id)));
            putAll(body, "unattributedSides", event.unattributedSides(), side -> body.writeNumber(side.longValue()));
            if (!event.details().isEmpty()) {
                var details = new TreeMap<String, String>();
                event.details().forEach((key, value) -> details.put(clean(key), value));
                body.writeObjectPropertyStart("details");
                details.forEach((key, value) -> put(body, key, value));
                body.writeEndObject();
            }
            body.writeEndObject();
        }
        return text.toString();
    }

    static AuditActor actor(JsonNode body) {
        return new AuditActor(
                uuid(body, "teamId"),
                text(body, "team"),
                uuid(body, "memberId"),
                body.path("member").asString(),
                uuid(body, "tokenId"),
                text(body, "cli"),
                text(body, "machine"));
    }

    private static @Nullable String text(JsonNode body, String key) {
        return body.has(key) ? body.path(key).asString() : null;
    }

    private static @Nullable UUID uuid(JsonNode body, String key) {
        return body.has(key) ? UUID.fromString(body.path(key).asString()) : null;
    }

    private static void putActor(JsonGenerator body, AuditActor actor) {
        put(body, "teamId", actor.teamId());
        put(body, "team", actor.team());
        put(body, "memberId", actor.memberId());
        put(body, "member", actor.member());
        put(body, "tokenId", actor.tokenId());
        put(body, "cli", actor.cli());
        put(body, "machine", actor.machine());
    }

    private static void putOrigin(JsonGenerator body, RequestOrigin origin, @Nullable String tokenCli) {
        put(body, "source", origin.source());
        ClaimedSource source = origin.source() == null ? null : ClaimedSource.parse(origin.source());
        if (source != null) {
            put(body, "sourceCli", source.cli());
            put(body, "sourceMachine", source.machine());
            if (tokenCli != null && !source.fits(tokenCli)) {
                body.writeBooleanProperty("sourceMismatch", true);
            }
        }
        put(body, "clientVersion", origin.clientVersion());
        put(body, "address", origin.address());
    }

    private static void putPool(JsonGenerator pool, AuditEvent.PoolUse use) {
        pool.writeStartObject();
        put(pool, "tag", use.tag());
        if (use.rule() != null) {
            pool.writeNumberProperty("rule", use.rule());
        }
        put(pool, "pool", use.pool());
        pool.writeBooleanProperty("shared", use.shared());
        if (use.sideId() != null) {
            pool.writeNumberProperty("sideId", use.sideId());
        }
        pool.writeEndObject();
    }

    private static <T> void putAll(JsonGenerator body, String key, List<T> items, Consumer<T> write) {
        if (!items.isEmpty()) {
            body.writeArrayPropertyStart(key);
            items.forEach(write);
            body.writeEndArray();
        }
    }

    private static void put(JsonGenerator node, String key, @Nullable Object value) {
        if (value != null) {
            node.writeStringProperty(key, clean(value.toString()));
        }
    }

    /** Whatever the text, PostgreSQL takes it and gives back the same bytes, so no event can fail its group. */
    private static String clean(String text) {
        return InputText.repair(InputText.cut(text, MAX_TEXT_LENGTH));
    }
}
