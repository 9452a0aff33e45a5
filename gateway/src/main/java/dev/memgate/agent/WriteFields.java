package dev.memgate.agent;

import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.input.PrintedTimes;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.WriteDraft;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a write, which the dialects share under different names. */
public record WriteFields(String customId, String context, String group, String date) {

    public static final int MAX_BATCH = 600;
    public static final int MAX_ID_LENGTH = 255;

    private static final int MAX_METADATA_KEYS = 100;
    private static final int MAX_METADATA_LENGTH = 64 * 1024;
    private static final Pattern PLAIN_ISO = Pattern.compile("\\d{4}-[\\d-]+(T\\d\\d:[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)?)?");

    public WriteDraft draft(String tag, JsonFields body, Metadata inherited, IngestOptions defaults) {
        return WriteDraft.text(
                tag,
                body.optionalText(customId, MAX_ID_LENGTH),
                content(body, "content"),
                inherited.with(metadata(body, "metadata")),
                options(body, defaults));
    }

    /** As a draft whose content is empty when it is to stay as it is. */
    public WriteDraft patch(String tag, JsonFields body) {
        if (Stream.of("content", "metadata", date).noneMatch(body::has)) {
            throw Problem.invalid("content", "is required when there is neither metadata nor " + date);
        }
        return WriteDraft.text(
                tag,
                body.optionalText(customId, MAX_ID_LENGTH),
                body.has("content") ? content(body, "content") : "",
                metadata(body, "metadata"),
                options(body, IngestOptions.NONE));
    }

    public WriteDraft file(String tag, UploadedForm form) {
        JsonFields fields = form.fields();
        return WriteDraft.file(
                tag,
                fields.optionalText(customId, MAX_ID_LENGTH),
                form.upload(),
                metadata(fields, "metadata"),
                options(fields, IngestOptions.NONE));
    }

    public IngestOptions options(JsonFields body, IngestOptions defaults) {
        String guidance = body.optionalText(context, Integer.MAX_VALUE);
        String when = date(body, date);
        return new IngestOptions(
                guidance == null ? defaults.context() : guidance,
                body.has(group) ? metadata(body, group) : defaults.group(),
                when == null ? defaults.date() : when,
                body.choice("taskType", Map.of("memory", false, "superrag", true), defaults.searchOnly()),
                body.choice("dreaming", Map.of("dynamic", false, "instant", true), defaults.instant()));
    }

    public static String content(JsonFields body, String key) {
        return body.text(key, Integer.MAX_VALUE);
    }

    /** The upstream takes only flat values, so a nested one is kept as its JSON text. Reserved keys are dropped. */
    public static Metadata metadata(JsonFields body, String key) {
        JsonFields given = body.object(key);
        if (given.keys().size() > MAX_METADATA_KEYS
                || (body.has(key) && body.raw(key).toString().length() > MAX_METADATA_LENGTH)) {
            throw Problem.invalid(
                    body.path(key),
                    "must have at most %d keys and %d characters".formatted(MAX_METADATA_KEYS, MAX_METADATA_LENGTH));
        }
        Map<String, Object> values = new LinkedHashMap<>();
        for (String name : given.keys()) {
            if (given.has(name) && !ProvenanceStamp.isReserved(name)) {
                values.put(InputText.repair(name), flat(given.raw(name), body.path(key)));
            }
        }
        return new Metadata(values);
    }

    /** In ISO 8601 as the upstream takes it. What is in that form already stays as it is, and other zoned times become UTC. */
    public static @Nullable String date(JsonFields body, String key) {
        String text = body.optionalText(key, PrintedTimes.MAX_LENGTH);
        if (text == null) {
            return null;
        }
        Temporal time = PrintedTimes.parse(text, body.path(key));
        String iso = text.strip().toUpperCase(Locale.ROOT).replace(' ', 'T');
        if (PLAIN_ISO.matcher(iso).matches()) {
            return iso;
        }
        return time instanceof LocalDateTime ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) : time.toString();
    }

    private static Object flat(JsonNode value, String path) {
        if (value.isBoolean()) {
            return value.asBoolean();
        }
        if (value.isNumber()) {
            if (!Double.isFinite(value.numberValue().doubleValue())) {
                throw Problem.invalid(path, "holds a number that is too large");
            }
            return value.numberValue();
        }
        if (value.isArray() && value.valueStream().allMatch(JsonNode::isString)) {
            return value.valueStream()
                    .map(item -> InputText.repair(item.asString()))
                    .toList();
        }
        return InputText.repair(value.isString() ? value.asString() : value.toString());
    }
}
