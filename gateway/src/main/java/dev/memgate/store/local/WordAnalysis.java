package dev.memgate.store.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Finds the words of a text. What is stored was indexed by these rules, so a change of stems needs a migration. */
final class WordAnalysis {
    private static final double COMMON_WEIGHT = 0.15;

    /** Transcript markup, and the seam in "Redis를", which Unicode's word rules take for one word. */
    private static final Pattern GAPS = Pattern.compile(
            "<\\|[a-z_:]{1,30}\\|>|(?<=[A-Za-z0-9])(?=\\p{IsHangul})|(?<=\\p{IsHangul})(?=[A-Za-z0-9])");

    private static final Pattern SEAMS = Pattern.compile(
            "[_.:']+|(?<=[\\p{Ll}\\d])(?=\\p{Lu}\\p{Ll})|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");

    private static final Analyzer TOKENS = new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
            var source = new StandardTokenizer();
            int scripts =
                    CJKBigramFilter.HAN | CJKBigramFilter.HIRAGANA | CJKBigramFilter.KATAKANA | CJKBigramFilter.HANGUL;
            return new TokenStreamComponents(
                    source, new ASCIIFoldingFilter(new CJKBigramFilter(source, scripts, true)));
        }
    };

    private final CharArraySet stopWords;
    private final Set<String> commonStems;

    WordAnalysis() {
        try (InputStream stop = requireNonNull(SnowballFilter.class.getResourceAsStream("english_stop.txt"));
                InputStream common = requireNonNull(WordAnalysis.class.getResourceAsStream("common-words.txt"))) {
            stopWords = WordlistLoader.getSnowballWordSet(stop);
            commonStems = WordlistLoader.getLines(common, UTF_8).stream()
                    .flatMap(line -> Arrays.stream(line.split(" ")))
                    .map(WordAnalysis::stem)
                    .collect(Collectors.toUnmodifiableSet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each word once, in order of first use, without stop words. */
    List<IndexedWord> of(String text) {
        String plain =
                GAPS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)).replaceAll(" ");
        var seen = new HashSet<String>();
        var words = new LinkedHashMap<String, IndexedWord>();
        try (TokenStream tokens = TOKENS.tokenStream("", plain)) {
            CharTermAttribute token = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                IndexedWord word = seen.add(token.toString()) ? read(token.toString()) : null;
                if (word != null) {
                    words.merge(
                            word.stem(), word, (first, next) -> first.pieces().isEmpty() ? next : first);
                }
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(words.values());
    }

    private @Nullable IndexedWord read(String token) {
        if (CjkGramWeights.isGram(token)) {
            double weight = CjkGramWeights.weight(token);
            return weight == 0 ? null : new IndexedWord(token, weight);
        }
        String bare = token.endsWith("'s") || token.endsWith("'S") ? token.substring(0, token.length() - 2) : token;
        IndexedWord whole = plainWord(bare);
        // A number or version is one thing: 1.2 is neither 12 nor 2.1.
        if (whole == null || bare.chars().noneMatch(Character::isLetter)) {
            return whole;
        }
        List<String> pieces =
                SEAMS.splitAsStream(bare).filter(piece -> !piece.isEmpty()).toList();
        if (pieces.size() < 2) {
            return pieces.isEmpty() ? whole : plainWord(pieces.get(0));
        }
        String joined = stem(String.join("", pieces).toLowerCase(Locale.ROOT));
        Stream<IndexedWord> words = pieces.stream().map(this::plainWord).filter(Objects::nonNull);
        return new IndexedWord(joined, 1, words.distinct().toList());
    }

    private @Nullable IndexedWord plainWord(String token) {
        String lower = token.toLowerCase(Locale.ROOT);
        if (lower.isEmpty() || stopWords.contains(lower)) {
            return null;
        }
        String stem = stem(lower);
        boolean slight = stem.length() == 1 || (stem.length() == 2 && Character.isDigit(stem.charAt(0)));
        return new IndexedWord(stem, slight || commonStems.contains(stem) ? COMMON_WEIGHT : 1);
    }

    private static String stem(String word) {
        var stemmer = new EnglishStemmer();
        stemmer.setCurrent(word);
        stemmer.stem();
        return stemmer.getCurrent();
    }
}
