package dev.memgate.store.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Lists of the words that say little, in English and in other languages. They also tell English from the rest. */
final class Vocabularies {
    private static final Pattern WORD = Pattern.compile("\\p{IsHan}|[\\p{L}\\p{M}&&[^\\p{IsHan}]]{1,30}");

    private static final Set<String> ENGLISH_STOP = snowball("english").collect(Collectors.toUnmodifiableSet());

    private static final Set<String> COMMON_STEMS = words(Vocabularies.class, "common-words.txt", '#')
            .map(Vocabularies::stem)
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<String> FOREIGN_STOP = Stream.concat(
                    Stream.of(
                                    "danish",
                                    "dutch",
                                    "finnish",
                                    "french",
                                    "german",
                                    "italian",
                                    "portuguese",
                                    "russian",
                                    "spanish",
                                    "swedish")
                            .flatMap(Vocabularies::snowball),
                    Stream.of("ar", "cz", "el", "fa", "hi", "id", "th", "tr")
                            .flatMap(language -> words(
                                    SnowballFilter.class,
                                    "/org/apache/lucene/analysis/" + language + "/stopwords.txt",
                                    '#')))
            .collect(Collectors.toUnmodifiableSet());

    private Vocabularies() {}

    /** Without letter case or accents, in any script. The other methods take words in this form. */
    static String fold(String word) {
        return ICUFoldingFilter.NORMALIZER.normalize(word);
    }

    static String stem(String word) {
        var stemmer = new EnglishStemmer();
        stemmer.setCurrent(word);
        stemmer.stem();
        return stemmer.getCurrent();
    }

    static boolean isEnglishStopWord(String word) {
        return ENGLISH_STOP.contains(word);
    }

    static boolean isForeignStopWord(String word) {
        return FOREIGN_STOP.contains(word);
    }

    static boolean isCommonStem(String stem) {
        return COMMON_STEMS.contains(stem);
    }

    /** True unless signs of another language outweigh those of English, so code and bare keywords count as English. */
    static boolean isEnglish(String text) {
        // One foreign stop word proves nothing, since "CI" and "OS" are among them.
        return WORD.matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .distinct()
                        .mapToInt(Vocabularies::signOfEnglish)
                        .sum()
                >= -1;
    }

    private static int signOfEnglish(String written) {
        if (written.chars().anyMatch(character -> character > 0x7f)) {
            return -2;
        }
        String word = written.toLowerCase(Locale.ROOT);
        boolean english = isEnglishStopWord(word) || isCommonStem(stem(word));
        return (english ? 1 : 0) - (word.length() > 1 && isForeignStopWord(word) ? 1 : 0);
    }

    private static Stream<String> snowball(String language) {
        return words(SnowballFilter.class, language + "_stop.txt", '|');
    }

    private static Stream<String> words(Class<?> owner, String file, char comment) {
        try (InputStream list = requireNonNull(owner.getResourceAsStream(file))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.indexOf(comment) < 0 ? line : line.substring(0, line.indexOf(comment)))
                    .flatMap(line -> Arrays.stream(line.split("\\s+")))
                    .map(Vocabularies::fold)
                    .filter(word -> !word.isEmpty());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
