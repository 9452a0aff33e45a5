package dev.memgate.audit;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.input.InputText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Writes an event as the JSON that is stored, hashed and exported. Parts that do not apply are left out. */
final class EventFormat {
    private static final int MAX_TEXT_LENGTH = 1000;

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .changeDefaultPropertyInclusion(given -> JsonInclude.Value.construct(NON_NULL, NON_NULL))
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .addModule(new SimpleModule()
                    .addSerializer(String.class, storable(JsonGenerator::writeString))
                    .addKeySerializer(String.class, storable(JsonGenerator::writeName)))
            .build();

    private record Body(
            UUID id,
            Instant time,
            @JsonUnwrapped AuditEvent event,
            @Nullable String sourceCli,
            @Nullable String sourceMachine,
            @Nullable Boolean sourceMismatch) {}

    private EventFormat() {}

    static String body(AuditEvent event, Instant time) {
        // Jackson would write a null item, which readers of the log do not expect.
        Stream.of(event.pools(), event.changed(), event.returned(), event.unattributedSides())
                .forEach(items -> items.forEach(Objects::requireNonNull));
        String claim = event.origin().source();
        String tokenCli = event.actor().cli();
        ClaimedSource source = claim == null ? null : ClaimedSource.parse(claim);
        return MAPPER.writeValueAsString(new Body(
                newId(),
                time.truncatedTo(ChronoUnit.MICROS),
                event,
                source == null ? null : source.cli(),
                source == null ? null : source.machine(),
                (source != null && tokenCli != null && !source.fits(tokenCli)) ? Boolean.TRUE : null));
    }

    /** An id has to be unique but need not be secret, and all threads would queue for the secure generator. */
    private static UUID newId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID((random.nextLong() & ~0xF000L) | 0x4000, (random.nextLong() >>> 2) | Long.MIN_VALUE);
    }

    static AuditActor actor(JsonNode body) {
        return MAPPER.treeToValue(body, AuditActor.class);
    }

    /** Whatever the text, PostgreSQL takes it and gives back the same bytes, so no event can fail its group. */
    private static ValueSerializer<String> storable(BiConsumer<JsonGenerator, String> write) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(String text, JsonGenerator json, SerializationContext context) {
                write.accept(json, InputText.repair(InputText.cut(text, MAX_TEXT_LENGTH)));
            }
        };
    }
}
