package dev.memgate.guard;

import java.util.regex.Pattern;

/** Content that is only a URL, which Supermemory would fetch and store without any guard seeing the page. */
public final class LoneUrl {
    private static final Pattern URL =
            Pattern.compile("(?iU)[\\s\\uFEFF]*+(?:https?:|www\\.)[^\\s\\uFEFF]++[\\s\\uFEFF]*+");

    private LoneUrl() {}

    public static boolean is(String text) {
        return URL.matcher(text).matches();
    }

    /** For a piece of a longer text that happens to be only a URL. In angle brackets it is text like any other. */
    public static String defused(String piece) {
        return is(piece) ? "<" + piece.strip() + ">" : piece;
    }
}
