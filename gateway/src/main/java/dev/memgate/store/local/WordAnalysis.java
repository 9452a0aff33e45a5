package dev.memgate.store.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.icu.segmentation.DefaultICUTokenizerConfig;
import org.apache.lucene.analysis.icu.segmentation.ICUTokenizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;

/** Finds the words of a text. The first use reads dictionaries from the jar, so no event loop may call it. */
final class WordAnalysis {
    /** Raise it, in a migration's index too, whenever a text would get other stems. Older chunks are then read again. */
    static final int VERSION = 2;

    private static final double COMMON_WEIGHT = 0.15;

    private static final Pattern SEAMS = Pattern.compile(
            "[_.:']+|(?<=[\\p{Ll}\\d])(?=\\p{Lu}\\p{Ll})|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");

    private static final Analyzer TOKENS = new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
            // Thai, Lao, Khmer and Burmese are split by dictionary. Pairs of characters serve Chinese and Japanese.
            var source = new ICUTokenizer(new DefaultICUTokenizerConfig(false, true));
            int scripts =
                    CJKBigramFilter.HAN | CJKBigramFilter.HIRAGANA | CJKBigramFilter.KATAKANA | CJKBigramFilter.HANGUL;
            return new TokenStreamComponents(
                    source, new ASCIIFoldingFilter(new CJKBigramFilter(source, scripts, true)));
        }
    };

    private WordAnalysis() {}

    /** Each word once, in order of first use, without English stop words. */
    static List<IndexedWord> of(String text) {
        String plain = VisibleText.of(text);
        boolean english = Vocabularies.isEnglish(plain);
        var seen = new HashSet<String>();
        var words = new LinkedHashMap<String, IndexedWord>();
        try (TokenStream tokens = TOKENS.tokenStream("", plain)) {
            CharTermAttribute token = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                if (seen.add(token.toString())) {
                    names(token.toString())
                            .map(name -> read(name, english))
                            .filter(Objects::nonNull)
                            .forEach(word -> words.merge(
                                    word.stem(),
                                    word,
                                    (first, next) -> first.pieces().isEmpty() ? next : first));
                }
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(words.values());
    }

    /** The terms under which a side indexes the text, as an SQL literal. */
    static String termsLiteral(long sideId, String text) {
        return of(text).stream()
                .flatMap(IndexedWord::withPieces)
                .map(word -> Long.toString(word.term(sideId)))
                .distinct()
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** The token, and the identifiers in a qualified name, so that a line of a stack trace finds a note on its class. */
    private static Stream<String> names(String token) {
        Stream<String> inner = token.indexOf('.') < 0
                ? Stream.empty()
                : Arrays.stream(token.split("\\."))
                        .filter(name -> SEAMS.matcher(name).find());
        return Stream.concat(Stream.of(token), inner);
    }

    private static @Nullable IndexedWord read(String token, boolean english) {
        if (CjkGramWeights.isGram(token)) {
            double weight = CjkGramWeights.weight(token);
            return weight == 0 ? null : new IndexedWord(token, token, weight);
        }
        String bare = token.endsWith("'s") || token.endsWith("'S") ? token.substring(0, token.length() - 2) : token;
        IndexedWord whole = plainWord(bare, english);
        // A number or version is one thing: 1.2 is neither 12 nor 2.1.
        if (whole == null || bare.chars().noneMatch(Character::isLetter)) {
            return whole;
        }
        List<String> pieces =
                SEAMS.splitAsStream(bare).filter(piece -> !piece.isEmpty()).toList();
        if (pieces.size() < 2) {
            return pieces.isEmpty() ? whole : plainWord(pieces.get(0), english);
        }
        String joined = Vocabularies.stem(Vocabularies.fold(String.join("", pieces)));
        Stream<IndexedWord> words =
                pieces.stream().map(piece -> plainWord(piece, english)).filter(Objects::nonNull);
        return new IndexedWord(bare, joined, 1, words.distinct().toList());
    }

    private static @Nullable IndexedWord plainWord(String token, boolean english) {
        String word = Vocabularies.fold(token);
        if (word.isEmpty() || Vocabularies.isEnglishStopWord(word)) {
            return null;
        }
        String stem = Vocabularies.stem(word);
        boolean slight = stem.length() == 1 || (stem.length() == 2 && Character.isDigit(stem.charAt(0)));
        boolean common = Vocabularies.isCommonStem(stem) || (!english && Vocabularies.isForeignStopWord(word));
        return new IndexedWord(token, stem, slight || common ? COMMON_WEIGHT : 1);
    }
}
