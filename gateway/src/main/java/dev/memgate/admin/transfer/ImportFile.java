package dev.memgate.admin.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.agent.WriteFields;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.input.PrintedTimes;
import dev.memgate.ledger.ImportedDocuments;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.transfer.ImportLine;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A file of JSON Lines, as an export writes it: the lines that can be stored, and why each of the others cannot. */
record ImportFile(List<ImportLine> lines, List<ImportLine.Remark> refusals) {

    static final int MAX_BYTES = 16 << 20;

    private static final int MAX_LINES = 10_000;
    private static final int MAX_ID_LENGTH = 200;
    private static final int MAX_BYLINE_LENGTH = 400;
    private static final int MAX_VERSIONS = 100;
    private static final int MAX_WRITES = 1000;
    private static final Map<String, WriteKind> KINDS =
            Map.of("note", WriteKind.NOTE, "transcript", WriteKind.TRANSCRIPT);

    static ImportFile read(byte[] bytes, String tag) {
        String whole = decode(bytes);
        if (whole.lines().limit(MAX_LINES + 1).count() > MAX_LINES) {
            throw Problem.of(CallError.TOO_LARGE, "The file has more than " + MAX_LINES + " lines.");
        }
        Iterator<String> texts = whole.lines().iterator();
        var file = new ImportFile(new ArrayList<>(), new ArrayList<>());
        for (int number = 1; texts.hasNext(); number++) {
            // Files that were joined end to end may have a byte order mark on any line.
            String text = texts.next().replaceFirst("^\uFEFF", "");
            try {
                if (!text.isBlank()) {
                    file.lines().add(line(number, text, tag));
                }
            } catch (Problem bad) {
                file.refusals().add(new ImportLine.Remark(number, bad.message().replace(" at line 1,", " at")));
            }
        }
        return file;
    }

    private static String decode(byte[] bytes) {
        try {
            return InputText.decode(bytes);
        } catch (CharacterCodingException e) {
            throw Problem.of(CallError.MALFORMED_BODY, "The file is not valid UTF-8.");
        }
    }

    private static ImportLine line(int number, String line, String tag) {
        JsonNode json = Json.parse(line, "The line");
        if (!json.isObject()) {
            throw Problem.of(CallError.MALFORMED_BODY, "The line is not a JSON object.");
        }
        JsonFields fields = JsonFields.of(json, "");
        String text = WriteFields.content(fields, "text");
        Metadata metadata = WriteFields.metadata(fields, "metadata");
        boolean transcript = fields.choice("kind", KINDS, WriteKind.NOTE) == WriteKind.TRANSCRIPT;
        String id = fields.optionalText("id", MAX_ID_LENGTH);
        return new ImportLine(
                number,
                WriteDraft.copy(
                        tag,
                        ImportedDocuments.CUSTOM_ID
                                + (id == null || id.isBlank() ? UUID.nameUUIDFromBytes(text.getBytes(UTF_8)) : id),
                        text,
                        metadata,
                        transcript ? WriteKind.TRANSCRIPT : WriteKind.of(metadata),
                        WriteFields.date(fields, "createdAt")),
                !fields.flag("shared", true),
                new ImportedOrigin(
                        fields.has("importedFrom")
                                ? fields.optionalText("importedFrom", MAX_BYLINE_LENGTH)
                                : byline(firstWrite(fields)),
                        time(fields, "createdAt")),
                fields.flag("standing", false),
                fields.optionalText("supersededBy", MAX_ID_LENGTH),
                fields.flag("forgotten", false),
                fields.objects("history", MAX_VERSIONS).stream()
                        .map(ImportFile::earlierText)
                        .toList(),
                fields.objects("openFlags", MAX_WRITES).stream()
                        .map(flag -> new NoteFlags.Flag(
                                flag.text("member", MAX_BYLINE_LENGTH),
                                flag.choice("kind", NoteFlags.Kind.WRONG),
                                flag.text("reason", 10 * NoteFlagging.MAX_REASON_LENGTH)))
                        .toList());
    }

    private static ImportedDocuments.EarlierText earlierText(JsonFields version) {
        JsonFields origin = version.object("origin");
        return new ImportedDocuments.EarlierText(
                version.text("text", KeptText.MAX_BYTES),
                version.has("origin")
                        ? new ImportedOrigin(
                                origin.optionalText("byline", MAX_BYLINE_LENGTH), time(origin, "writtenAt"))
                        : new ImportedOrigin(
                                byline(version.object("write")), time(version.object("write"), "writtenAt")));
    }

    /** The released version's files have only the list of writes, newest first. */
    private static JsonFields firstWrite(JsonFields line) {
        List<JsonFields> writes = line.has("firstWrite") ? List.of() : line.objects("writes", MAX_WRITES);
        return writes.isEmpty() ? line.object("firstWrite") : writes.get(writes.size() - 1);
    }

    private static @Nullable String byline(JsonFields write) {
        String member = write.optionalText("member", MAX_BYLINE_LENGTH);
        String cli = write.optionalText("cli", MAX_BYLINE_LENGTH);
        String machine = write.optionalText("machine", MAX_BYLINE_LENGTH);
        return member == null || cli == null || machine == null
                ? member
                : InputText.cut("%s with %s on %s".formatted(member, cli, machine), MAX_BYLINE_LENGTH);
    }

    /** A time with no zone counts as UTC. */
    private static @Nullable Instant time(JsonFields fields, String key) {
        String text = fields.optionalText(key, PrintedTimes.MAX_LENGTH);
        Temporal time = text == null ? null : PrintedTimes.parse(text, fields.path(key));
        if (time instanceof LocalDate day) {
            return day.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return time instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : time == null ? null : Instant.from(time);
    }
}
