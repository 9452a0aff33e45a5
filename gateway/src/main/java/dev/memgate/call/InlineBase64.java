package dev.memgate.call;

import java.util.stream.IntStream;

/** Replaces inline base64, such as a pasted screenshot, which costs much to store and can never be recalled. */
final class InlineBase64 {

    /** Shorter runs are left alone unless a data URI announces them: they may be keys, hashes or paths. */
    private static final int BARE_RUN = 2048;

    private static final int ANNOUNCED_RUN = 64;
    private static final String ANNOUNCEMENT = ";base64,";

    record Stripped(String text, int count) {}

    private InlineBase64() {}

    static Stripped strip(String text) {
        var kept = new StringBuilder();
        int copied = 0;
        int count = 0;
        int start = 0;
        while (start < text.length()) {
            int end = start;
            while (end < text.length() && isBase64(text.charAt(end))) {
                end++;
            }
            if (isBinary(text, start, end)) {
                int bytes = (end - start) / 4 * 3;
                for (int padding = 0; padding < 2 && text.startsWith("=", end); padding++) {
                    end++;
                }
                kept.append(text, copied, start)
                        .append("[binary data removed, about ")
                        .append(bytes)
                        .append(" bytes]");
                copied = end;
                count++;
            }
            start = end + 1;
        }
        return new Stripped(
                count == 0 ? text : kept.append(text, copied, text.length()).toString(), count);
    }

    private static boolean isBinary(String text, int start, int end) {
        if (end - start < ANNOUNCED_RUN) {
            return false;
        }
        if (text.regionMatches(true, start - ANNOUNCEMENT.length(), ANNOUNCEMENT, 0, ANNOUNCEMENT.length())) {
            return true;
        }
        return end - start >= BARE_RUN
                && has(text, start, end, 'A', 'Z')
                && has(text, start, end, 'a', 'z')
                && has(text, start, end, '0', '9');
    }

    private static boolean has(String text, int start, int end, char first, char last) {
        return IntStream.range(start, end).anyMatch(i -> text.charAt(i) >= first && text.charAt(i) <= last);
    }

    private static boolean isBase64(char c) {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '+' || c == '/';
    }
}
