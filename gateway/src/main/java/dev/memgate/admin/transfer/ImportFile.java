package dev.memgate.admin.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.agent.WriteFields;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.transfer.PoolImports;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A file of JSON Lines, as an export writes it: the lines that can be stored, and why each of the others cannot. */
record ImportFile(List<PoolImports.Line> lines, List<PoolImports.Refusal> refusals) {

    static final int MAX_BYTES = 16 << 20;

    private static final int MAX_LINES = 10_000;
    private static final int MAX_ID_LENGTH = 200;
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
                file.refusals()
                        .add(new PoolImports.Refusal(number, bad.message().replace(" at line 1,", " at")));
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

    private static PoolImports.Line line(int number, String line, String tag) {
        JsonNode json = Json.parse(line, "The line");
        if (!json.isObject()) {
            throw Problem.of(CallError.MALFORMED_BODY, "The line is not a JSON object.");
        }
        JsonFields fields = JsonFields.of(json, "");
        String text = WriteFields.content(fields, "text");
        Metadata metadata = WriteFields.metadata(fields, "metadata");
        boolean transcript = fields.choice("kind", KINDS, WriteKind.NOTE) == WriteKind.TRANSCRIPT;
        String id = fields.optionalText("id", MAX_ID_LENGTH);
        return new PoolImports.Line(
                number,
                WriteDraft.copy(
                        tag,
                        "import:" + (id == null || id.isBlank() ? UUID.nameUUIDFromBytes(text.getBytes(UTF_8)) : id),
                        text,
                        metadata,
                        transcript ? WriteKind.TRANSCRIPT : WriteKind.of(metadata),
                        WriteFields.date(fields, "createdAt")),
                !fields.flag("shared", true));
    }
}
