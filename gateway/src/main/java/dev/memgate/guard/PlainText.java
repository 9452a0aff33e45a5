package dev.memgate.guard;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text as it reads without its wrapping, with the way back to the original. Terminal codes and invisible characters
 * are left out. Full-width characters, and escapes of any depth in the style of JSON, URLs or HTML, become the
 * character that they stand for.
 */
final class PlainText {

    /**
     * The depth of a character that was percent-encoded or an entity, and of a {@code \n} that may be no escape at all.
     * Such a character does not end a value that began in the open.
     */
    static final int ENCODED = 16;

    private static final int MAX_BACKSLASHES = 64;
    private static final int FREE_READING = 50_000;
    private static final int DROPPED = -1;
    private static final String SEQUENCE = "(?:\\[[0-9;:?]{0,40}+[A-Za-z]|\\(B)";

    /** As a terminal gets it, as logs and source code spell it, and as it is left when the escape character is lost. */
    private static final Pattern TERMINAL_CODE =
            Pattern.compile("(?:[\\e␛]|\\^\\[|\\\\{1,64}+(?:u001[bB]|x1[bB]|0?33|e))" + SEQUENCE
                    + "|\\[\\d{1,2}+(?:;\\d{1,3}+){0,8}+m(?!s?\\])");

    private static final Pattern ENTITY =
            Pattern.compile("&(?:(quot|apos|amp|lt|gt|nbsp)|#(\\d{2,4})|#x(\\p{XDigit}{2,4}));");
    private static final Map<String, Character> NAMED =
            Map.of("quot", '"', "apos", '\'', "amp", '&', "lt", '<', "gt", '>', "nbsp", ' ');
    private static final Pattern NEW_LINE_FOLLOWS = Pattern.compile("[\\s\"'\\\\]|\\z|[\\w.-]{2,60}+(?:=|: | =)");

    /** The ASCII characters that the decoder must look at. */
    private static final boolean[] SPECIAL = new boolean[0x80];

    static {
        "\n\r\"'\\%&[^\033".chars().forEach(c -> SPECIAL[c] = true);
    }

    private final String original;
    private final String text;

    // For each character of the view. They are empty while the view is the original.
    private int[] starts = {};
    private byte[] widths = {};
    private byte[] depths = {};

    // The value that was judged last, and how much more may be judged inside such values.
    private int judgedStart;
    private int judgedEnd;
    private int allowance;

    PlainText(String original) {
        this(original, true);
    }

    private PlainText(String original, boolean decoded) {
        this.original = original;
        this.allowance = FREE_READING + original.length() / 8;
        this.text = decoded ? new Decoder().decode() : original;
    }

    static PlainText asItStands(String text) {
        return new PlainText(text, false);
    }

    String text() {
        return text;
    }

    boolean differs() {
        return starts.length > 0;
    }

    /** Notes a value that is about to be judged, and says whether it is one too many to start inside the last one. */
    boolean isOverread(int start, int end) {
        boolean nested = start > judgedStart && start < judgedEnd;
        judgedStart = start;
        judgedEnd = end;
        allowance -= nested && allowance >= 0 ? end - start : 0;
        return nested && allowance < 0;
    }

    /** A line break stands before the start and after the end. */
    char at(int index) {
        return index < 0 || index >= text.length() ? '\n' : text.charAt(index);
    }

    /** How many times the character had been escaped. */
    int depth(int index) {
        return differs() && index >= 0 && index < text.length() ? depths[index] : 0;
    }

    /** A colour that changes also parts two words. */
    boolean startsWord(int index) {
        return !isAlphanumeric(at(index - 1)) || (differs() && starts[index - 1] + widths[index - 1] < starts[index]);
    }

    /** The matcher, if the pattern matches from this place on. */
    @Nullable
    Matcher match(Pattern pattern, int from) {
        if (from > text.length()) {
            return null;
        }
        Matcher matcher = pattern.matcher(text).useTransparentBounds(true).region(from, text.length());
        return matcher.lookingAt() ? matcher : null;
    }

    /** The same stretch in the original. It must not be empty. */
    FlaggedSpan inOriginal(FlaggedSpan span) {
        int last = span.end() - 1;
        return differs() ? new FlaggedSpan(starts[span.start()], starts[last] + widths[last], span.kind()) : span;
    }

    static boolean isAlphanumeric(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    }

    private final class Decoder {

        private char[] view = {};
        private int length;
        private int copied;

        /** How many strings deep this line of the original is known to go. */
        private int strings;

        String decode() {
            int at = 0;
            while (at < original.length()) {
                char c = original.charAt(at);
                if (c < SPECIAL.length && !SPECIAL[c]) {
                    at++;
                    continue;
                }
                at = switch (c) {
                    case '\n', '"', '\'' -> {
                        strings = c == '\n' ? 0 : Math.max(1, strings);
                        yield at + 1;
                    }
                    case '\r' -> put(at, 1, charAt(at + 1) == '\n' ? DROPPED : '\n', 0);
                    case '\\' -> escape(at);
                    case '%' -> percent(at);
                    case '&' -> entity(at);
                    case '[' -> Character.isDigit(charAt(at + 1)) ? terminalCode(at) : at + 1;
                    case '\033', '␛', '^' -> terminalCode(at);
                    default -> plain(c, at) == c ? at + 1 : put(at, 1, plain(c, at), 0);
                };
            }
            if (copied == 0) {
                return original;
            }
            copyUpTo(original.length());
            return new String(view, 0, length);
        }

        private int terminalCode(int at) {
            Matcher code = matchAt(TERMINAL_CODE, at);
            return code == null ? at + 1 : put(at, code.end() - at, DROPPED, 0);
        }

        /** Each layer of escaping doubles the backslashes before a letter, and doubles them and adds one before a quote. */
        private int escape(int at) {
            int end = at;
            while (charAt(end) == '\\') {
                end++;
            }
            int count = Math.min(end - at, MAX_BACKSLASHES);
            int own = Integer.lowestOneBit(count);
            int depth = 1 + Integer.numberOfTrailingZeros(count);
            char c = charAt(end);
            if (c == '"' || c == '\'') {
                int layers = Integer.numberOfTrailingZeros(~count);
                int backslashes = (1 << layers) - 1;
                strings = Math.max(strings, layers + 1);
                return put(end - backslashes, backslashes + 1, c, layers);
            } else if (c == '/') {
                return put(end - count, count + 1, c, 0);
            } else if (c == 'n' || c == 'r' || c == 't') {
                boolean certain = depth <= strings || matchAt(NEW_LINE_FOLLOWS, end + 1) != null;
                strings = certain ? Math.max(strings, depth) : strings;
                int meant = c == 't' ? '\t' : c == 'r' && charAt(end + 1) == '\\' ? DROPPED : '\n';
                return put(end - own, own + 1, meant, certain ? depth : ENCODED);
            }
            int afterCode = "ux03e".indexOf(c) < 0 ? 0 : terminalCode(end - count);
            int unit = c == 'u' ? hex(end + 1, 4) : -1;
            if (afterCode > end || unit < 0) {
                return Math.max(afterCode, end);
            }
            return put(end - own, own + 5, plain((char) unit, at), unit == '"' || unit == '\n' ? depth : 0);
        }

        private int percent(int at) {
            int c = hex(at + 1, 2);
            boolean punctuation = c == '\n' || (c >= ' ' && c <= '~' && !isAlphanumeric((char) c));
            return punctuation ? put(at, 3, c, ENCODED) : at + 1;
        }

        private int entity(int at) {
            Matcher entity = matchAt(ENTITY, at);
            if (entity == null) {
                return at + 1;
            }
            int c = entity.group(1) != null
                    ? NAMED.getOrDefault(entity.group(1), '&')
                    : entity.group(2) != null
                            ? Integer.parseInt(entity.group(2))
                            : Integer.parseInt(entity.group(3), 16);
            return put(at, entity.end() - at, plain((char) c, at), c == '&' ? 0 : ENCODED);
        }

        private int plain(char c, int at) {
            if (isFullWidth(c)) {
                // After ordinary letters, these are the punctuation of a Chinese or Japanese sentence.
                return "，；（）！？".indexOf(c) >= 0 && !isFullWidth(charAt(at - 1)) ? c : c - '！' + '!';
            }
            return switch (Character.getType(c)) {
                case Character.FORMAT -> DROPPED;
                case Character.SPACE_SEPARATOR -> ' ';
                case Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> '\n';
                default -> c;
            };
        }

        private static boolean isFullWidth(char c) {
            return c >= '！' && c <= '～';
        }

        /** Puts one character, or none, for a stretch of the original, and returns the end of that stretch. */
        private int put(int start, int width, int c, int depth) {
            if (copied == 0) {
                view = new char[original.length()];
                starts = new int[view.length];
                widths = new byte[view.length];
                depths = new byte[view.length];
            }
            copyUpTo(start);
            if (c != DROPPED) {
                starts[length] = start;
                widths[length] = (byte) width;
                depths[length] = (byte) depth;
                view[length++] = (char) c;
            }
            copied = start + width;
            return copied;
        }

        private void copyUpTo(int end) {
            original.getChars(copied, end, view, length);
            for (int i = copied; i < end; i++) {
                starts[length] = i;
                widths[length++] = 1;
            }
        }

        private int hex(int at, int digits) {
            for (int i = at; i < at + digits; i++) {
                if (!HexFormat.isHexDigit(charAt(i))) {
                    return -1;
                }
            }
            return HexFormat.fromHexDigits(original, at, at + digits);
        }

        private @Nullable Matcher matchAt(Pattern pattern, int at) {
            Matcher matcher = pattern.matcher(original).region(at, original.length());
            return matcher.lookingAt() ? matcher : null;
        }

        private char charAt(int index) {
            return index < 0 || index >= original.length() ? ' ' : original.charAt(index);
        }
    }
}
