package dev.memgate.store.local;

import dev.memgate.input.InputText;
import java.util.ArrayList;
import java.util.List;

/** Cuts text at the strongest boundary in reach. Joined again, the chunks are exactly the text. */
final class TextChunks {
    /** Clients forget a note by quoting it, so one of this length stays a single memory. */
    private static final int KEPT_WHOLE = 2_000;

    private static final int LONGEST = 800;
    private static final int SHORTEST = 300;
    private static final List<List<String>> BOUNDARIES = List.of(
            List.of("\n\n", "\n\r\n"),
            List.of("\n"),
            List.of(". ", "? ", "! ", "。", "？", "！"),
            List.of(" ", "\t", "，", "、"));

    private TextChunks() {}

    static List<String> of(String text) {
        if (text.length() <= KEPT_WHOLE) {
            return List.of(text);
        }
        var chunks = new ArrayList<String>();
        int start = 0;
        while (start < text.length()) {
            // White space rides along with its neighbour, so that no chunk is blank.
            int end = skipSpace(text, endOfChunk(text, skipSpace(text, start)));
            chunks.add(text.substring(start, end));
            start = end;
        }
        return chunks;
    }

    private static int endOfChunk(String text, int start) {
        if (text.length() - start <= LONGEST) {
            return text.length();
        }
        String window = InputText.cut(text.substring(start, start + LONGEST + 1), LONGEST);
        for (List<String> marks : BOUNDARIES) {
            int last = marks.stream().mapToInt(window::lastIndexOf).max().orElse(-1);
            if (last >= SHORTEST) {
                return start + last + 1;
            }
        }
        return start + window.length();
    }

    private static int skipSpace(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
