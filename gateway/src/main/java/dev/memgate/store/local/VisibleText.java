package dev.memgate.store.local;

import java.text.Normalizer;
import java.util.regex.Pattern;

/** Text as a reader would see it, without what terminals and transcripts put between its words. */
final class VisibleText {
    /** The escape character itself, or as JSON and shells spell it. */
    private static final String ESCAPE = "(?:\\e|\\\\(?:u001[bB]|x1[bB]|033|e))";

    /** A colour takes no room, and may change inside a word. */
    private static final Pattern COLOUR = Pattern.compile(ESCAPE + "(?:\\[[0-9;:]{0,40}[mK]|\\(B)");

    private static final Pattern GAP = Pattern.compile(ESCAPE + "\\[[0-?]{0,40}[@-~]|<\\|[a-z_:]{1,30}\\|>");

    private VisibleText() {}

    static String of(String text) {
        String plain =
                COLOUR.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)).replaceAll("");
        return GAP.matcher(plain).replaceAll(" ");
    }
}
