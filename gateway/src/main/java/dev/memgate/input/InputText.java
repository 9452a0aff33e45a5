package dev.memgate.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Turns what arrives into text that PostgreSQL, the upstream and every client can hold. */
public final class InputText {

    private static final char REPLACEMENT = '\uFFFD';

    private InputText() {}

    /** Decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark. */
    public static String decode(byte[] bytes) throws CharacterCodingException {
        boolean utf16 = bytes.length >= 2
                && ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)
                        || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF));
        String text = (utf16 ? StandardCharsets.UTF_16 : UTF_8)
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes))
                .toString();
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The text of a file, or null for any other kind of file. A PDF can be all ASCII, and is still not text. */
    public static @Nullable String ofFile(ByteBuffer file) {
        byte[] bytes = new byte[file.remaining()];
        file.duplicate().get(bytes);
        try {
            String text = decode(bytes);
            return text.indexOf(0) >= 0 || text.startsWith("%PDF-") || isBlank(text) ? null : text;
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** Replaces NUL, which PostgreSQL refuses, and halves of surrogate pairs, which plugins make when they cut text. */
    public static String repair(String text) {
        char[] repaired = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isHighSurrogate(c) && i + 1 < text.length() && Character.isLowSurrogate(text.charAt(i + 1))) {
                i++;
            } else if (c == 0 || Character.isSurrogate(c)) {
                if (repaired == null) {
                    repaired = text.toCharArray();
                }
                repaired[i] = REPLACEMENT;
            }
        }
        return repaired == null ? text : new String(repaired);
    }

    /** At most that many UTF-16 units, without splitting a character. */
    public static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    /** Like {@link String#isBlank}, but counting the no-break spaces and marks that the upstream also trims. */
    public static boolean isBlank(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Character.isWhitespace(c) && !Character.isSpaceChar(c) && c != 0xFEFF && c != 0x85) {
                return false;
            }
        }
        return true;
    }
}
