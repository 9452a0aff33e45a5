package dev.memgate.guard;

import java.util.List;
import java.util.stream.Stream;

/** Finds the built-in kinds of secret. */
public final class SecretDetectors {
    /** Where two find the same secret, the earlier one names its kind. */
    static final List<CuedDetector> DETECTORS = Stream.of(
                    PrivateKeyBlocks.ALL,
                    KeyFormats.ALL,
                    PasswordDetectors.ALL,
                    List.of(NamedValues.DETECTOR, SecretColumns.MANIFEST))
            .flatMap(List::stream)
            .toList();

    private static final CueScanner CUES = new CueScanner(DETECTORS);

    private static final CueScanner SURE_NAMES =
            new CueScanner(List.of(CuedDetector.of(SecretName.CUES, (view, start, end, found) -> {
                SecretName name = SecretName.at(view, start, end);
                if (name != null && name.sort() != SecretName.Sort.POSSIBLE_KEY) {
                    found.add(new FlaggedSpan(start, end, name.kind()));
                }
                return end;
            })));

    private SecretDetectors() {}

    /** Whether the text has a name that is nearly always a secret's, unlike "key" alone. */
    static boolean hasSureName(String text) {
        return !SURE_NAMES.find(new PlainText(text)).isEmpty();
    }

    /** For text that belongs to no team, such as a header of a call that is not yet authenticated. */
    public static String redact(String text) {
        return FlaggedSpan.replace(text, FlaggedSpan.merged(find(text)), FlaggedSpan::marker);
    }

    static List<FlaggedSpan> find(String text) {
        return TextWindows.find(text, CUES::find);
    }

    /** The spans are places in the original text. */
    static List<FlaggedSpan> find(PlainText view) {
        return CUES.find(view);
    }
}
