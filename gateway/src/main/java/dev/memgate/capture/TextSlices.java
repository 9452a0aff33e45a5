package dev.memgate.capture;

import dev.memgate.input.InputText;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.List;

/** Cuts text into pieces that the upstream takes, which is 1 MB each. Joined again, they are the text. */
final class TextSlices {

    private static final int MAX_BYTES = 900_000;
    private static final int MOST_BYTES_IN_A_CHAR = 3;

    private TextSlices() {}

    /** Cuts after a line where it can. A piece that is all white space is dropped, since stores refuse one. */
    static List<String> of(String text) {
        if (text.length() < MAX_BYTES / MOST_BYTES_IN_A_CHAR) {
            return InputText.isBlank(text) ? List.of() : List.of(text);
        }
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (start < text.length()) {
            int end = start;
            int afterLine = start;
            int bytes = 0;
            while (end < text.length() && bytes < MAX_BYTES) {
                int codePoint = text.codePointAt(end);
                bytes += utf8Length(codePoint);
                end += Character.charCount(codePoint);
                if (codePoint == '\n' && bytes > MAX_BYTES / 2) {
                    afterLine = end;
                }
            }
            end = end < text.length() && afterLine > start ? afterLine : end;
            String piece = text.substring(start, end);
            if (!InputText.isBlank(piece)) {
                pieces.add(piece);
            }
            start = end;
        }
        return pieces;
    }

    static int bytes(String text) {
        return ByteBufUtil.utf8Bytes(text);
    }

    private static int utf8Length(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }
}
