package dev.memgate.store.local;

import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * BERT's uncased WordPiece tokenizer. The usual library for this is native, adds 20 MB, and by default asks the cloud's
 * metadata service where it is running.
 */
final class WordPieces {
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Mn}\\p{Cf}\\uFFFD]");
    private static final Pattern WORD = Pattern.compile("[\\p{Punct}\\p{P}]|[^\\p{Punct}\\p{P}\\p{Z}\\p{Cc}]+");
    private static final int LONGEST_WORD = 100;

    private final Map<String, Integer> ids;

    WordPieces(Map<String, Integer> ids) {
        this.ids = ids;
    }

    /** With the marks of a start and an end. A text of more than {@code most} pieces loses its middle. */
    long[] of(String text, int most) {
        String plain = UNSEEN.matcher(Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFD))
                .replaceAll("");
        var pieces = new ArrayList<>(List.of("[CLS]"));
        WORD.matcher(plain).results().forEach(word -> pieces.addAll(split(word.group())));
        pieces.add("[SEP]");
        if (pieces.size() > most) {
            pieces.subList(most / 2, pieces.size() - most / 2).clear();
        }
        return pieces.stream()
                .mapToLong(piece -> requireNonNull(ids.get(piece)))
                .toArray();
    }

    /** Takes the longest known piece again and again. */
    private List<String> split(String word) {
        if (word.length() > LONGEST_WORD) {
            return List.of("[UNK]");
        }
        var pieces = new ArrayList<String>();
        int start = 0;
        int end = word.length();
        while (start < end) {
            String piece = (start == 0 ? "" : "##") + word.substring(start, end);
            if (ids.containsKey(piece)) {
                pieces.add(piece);
                start = end;
                end = word.length();
            } else {
                end--;
            }
        }
        return start == word.length() ? pieces : List.of("[UNK]");
    }
}
