package dev.memgate.guard;

import java.util.List;
import java.util.stream.Stream;

/** Finds the built-in kinds of secret. */
public final class SecretDetectors {
    private static final List<CuedDetector> DETECTORS = Stream.concat(
                    KeyFormats.ALL.stream(), PasswordDetectors.ALL.stream())
            .toList();
    private static final CueScanner CUES = new CueScanner(DETECTORS);

    private SecretDetectors() {}

    /** For text that belongs to no team, such as a header of a call that is not yet authenticated. */
    public static String redact(String text) {
        return FlaggedSpan.replace(text, FlaggedSpan.merged(find(text)), FlaggedSpan::marker);
    }

    static List<FlaggedSpan> find(String text) {
        return CUES.find(text);
    }
}
