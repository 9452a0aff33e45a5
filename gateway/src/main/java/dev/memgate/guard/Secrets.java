package dev.memgate.guard;

import java.util.List;
import java.util.stream.Stream;

/** Finds the built-in kinds of secret. */
public final class Secrets {
    private static final List<Detector> DETECTORS =
            Stream.concat(KeyFormats.ALL.stream(), Passwords.ALL.stream()).toList();
    private static final Cues CUES = new Cues(DETECTORS);

    private Secrets() {}

    /** For text that belongs to no team, such as a header of a call that is not yet authenticated. */
    public static String redact(String text) {
        return Span.replace(text, Span.merged(find(text)), Span::marker);
    }

    static List<Span> find(String text) {
        return CUES.find(text);
    }
}
