package dev.memgate.team;

import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.text.Normalizer;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for what people call things. Each method throws a {@link Problem} that names the field. */
public final class NameRules {

    public static final int MAX_LABEL_LENGTH = 100;

    private static final Pattern HANDLE = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._-]{0,63}");
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    /** Controls, line breaks and direction overrides, with which a label could pass for another or forge a line. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

    private NameRules() {}

    /** The name of a team, service account or pool, folded to lower case. */
    public static String handle(String given, String field) {
        String name = fold(given);
        if (!HANDLE.matcher(name).matches()) {
            throw Problem.invalid(
                    field, "must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter or digit");
        }
        return name;
    }

    /** The id that the text spells out in full, or null. */
    public static @Nullable UUID id(String given) {
        return ID.matcher(given).matches() ? UUID.fromString(given) : null;
    }

    public static UUID id(JsonFields fields, String key) {
        UUID id = id(fields.text(key, MAX_LABEL_LENGTH).strip());
        if (id == null) {
            throw Problem.invalid(fields.path(key), "must be an id, in the form of a UUID");
        }
        return id;
    }

    /** A role as the API, the teams file and the pages spell it. */
    public static String of(Enum<?> role) {
        return role.name().toLowerCase(Locale.ROOT);
    }

    /** The form in which names, groups and addresses are compared. */
    public static String fold(String given) {
        return Normalizer.normalize(InputText.repair(given).strip().toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    }

    /** A line of free text that somebody typed: a person's name, a CLI or a machine. */
    public static String label(JsonFields fields, String key) {
        String label = tidy(fields.text(key, MAX_LABEL_LENGTH));
        if (label.isEmpty()) {
            throw Problem.invalid(fields.path(key), "must not be empty");
        }
        return label;
    }

    /** Makes a label, possibly empty, of text that nobody can be asked to correct. */
    public static String tidy(String given) {
        return InputText.cut(
                UNPRINTABLE.matcher(InputText.repair(given)).replaceAll(" ").strip(), MAX_LABEL_LENGTH);
    }
}
