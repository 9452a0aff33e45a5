package dev.memgate.store.local;

import java.util.regex.Pattern;

/**
 * Weighs the single characters and pairs by which Chinese, Japanese and Korean are indexed. A word makes several of
 * them, so each counts as a fraction of one, and those that are mostly grammar count for next to nothing.
 */
final class CjkGramWeights {
    private static final String GRAMMAR = "的了是在我你您他她它们們这這那哪个個什么麼吗嗎呢吧啊和与與或也都就还還把被给給请請帮幫"
            + "怎样樣为為有没沒不要会會能可以一下些用到对對从從很谁誰何私"
            + "은는이가을를의에서로와과도만요다까니습합입하해했한할있없나어우무엇뭐떤떻게";
    private static final Pattern GRAM =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}ー]{1,2}");
    private static final double SLIGHT = 0.04;

    private CjkGramWeights() {}

    static boolean isGram(String token) {
        return GRAM.matcher(token).matches();
    }

    /** Zero for a lone kana, which is a sound and not worth indexing. */
    static double weight(String gram) {
        boolean single = gram.codePointCount(0, gram.length()) == 1;
        long grammar = gram.codePoints().filter(CjkGramWeights::isGrammar).count();
        if (isAll(gram, Character.UnicodeScript.HAN)) {
            return grammar > 0 ? SLIGHT : single ? 0.15 : 0.6;
        }
        if (isAll(gram, Character.UnicodeScript.HANGUL)) {
            return single || grammar == 2 ? SLIGHT : grammar == 1 ? 0.15 : 0.6;
        }
        return single ? 0 : grammar > 0 ? SLIGHT : 0.3;
    }

    private static boolean isGrammar(int character) {
        return GRAMMAR.indexOf(character) >= 0
                || Character.UnicodeScript.of(character) == Character.UnicodeScript.HIRAGANA;
    }

    private static boolean isAll(String gram, Character.UnicodeScript script) {
        return gram.codePoints().allMatch(character -> Character.UnicodeScript.of(character) == script);
    }
}
