package dev.memgate.guard;

import java.util.List;
import java.util.regex.Pattern;

/** Recognises "don't remember this". Orders about code ("don't store this in a cookie") and "I don't remember" are not it. */
final class OptOuts {
    static final String REASON = "dont_remember";

    private static final String CLAUSE_START =
            "(?:(?<!\\p{L}[ \\t]{1,3})|(?<=\\b(?:please|pls|but|and|just|also|so|btw|ok|oh) ))\\b";

    /** People leave out the full stop before it, so the plain phrase counts wherever nobody is said to be forgetting. */
    private static final String NO_SUBJECT = "(?<!\\b(?:i|we|you|they|people|who)(?: [a-z]{1,12})? )\\b";

    private static final String CLAUSE_END = "(?=[ \\t]{0,3}+(?:[^\\p{L}\\d \\t`'\"]|$|please|but|though|ok))";
    private static final String DO_NOT = "(?:do not|don['’]?t|never|no need to) (?:ever )?";
    private static final String THIS =
            "(?:(?:any of )?(?:this|that|these|it)|the following|what (?:i|follows|comes)|anything)";
    private static final String TALK = "(?:conversation|chat|message|turn|session|exchange|one|part|bit)";

    private static final CueScanner ENGLISH = new CueScanner(List.of(CuedDetector.of(
            REASON,
            "don't|don’t|dont|do not|never|no need|keep th|forget |this is off|off the record",
            "(?i)(?:" + NO_SUBJECT + DO_NOT + "remember this" + CLAUSE_END + "|" + NO_SUBJECT + CLAUSE_START + "(?:"
                    + DO_NOT + "(?:remember|memori[sz]e) " + THIS + "\\b"
                    + "|" + DO_NOT + "(?:save|store|record|capture) (?:any of )?this(?: " + TALK + ")?" + CLAUSE_END
                    + "|" + DO_NOT + "(?:save|store|record|keep|add|put|commit|write) " + THIS + "(?: " + TALK + ")? "
                    + "(?:(?:to|into) (?:your )?|in (?:your |(?=super|long)))(?:long-term )?(?:super)?memor(?:y|ies)"
                    + "|keep (?:this|that) (?:out of (?:your )?memory|off the record)"
                    + "|forget (?:that )?i (?:said|told you|mentioned) (?:this|that)"
                    + "|(?:this is )?off the record" + CLAUSE_END + "))",
            phrase -> true)));

    private static final char FIRST_KANA = 'ぁ';
    private static final String ZH_DO_NOT = "(?<![要用识識特分区區])(?:不要|不用|不必|无需|無需|别|別|勿)";
    private static final String ZH_THIS = "[这這此][个個条條些段句次件]?(?:消息|訊息|对话|對話|内容|內容|话|話|事)?";
    private static final String ZH_KEEP = "(?:[记記][录錄下]?[来來]?|保存|[储儲]存)";

    private static final Pattern EAST_ASIAN = Pattern.compile("(?=[^\\x00-\\x7F])(?:"
            + ZH_DO_NOT + "(?:[记記](?:住|忆|憶)|" + ZH_KEEP + ZH_THIS + "(?!\\p{L})|把" + ZH_THIS
            + "(?:[记記]住|[记記]下|.{1,3}[记記][忆憶]))"
            + "|" + ZH_THIS + "[请請就]?" + ZH_DO_NOT + ZH_KEEP + "了?(?!\\p{L})"
            + "|(?:覚え|おぼえ|記憶し|覚えておか|記憶に残さ)(?:ないで(?!す)|なくて(?:いい|よい|良い))"
            + "|(?:これ|この(?:話|会話|内容|件|発言)|今の話?)[はを]、?(?:記録|保存)しないで|オフレコで"
            + "|기억(?:하지|해 ?두지)는? ?(?:마|말)"
            + "|(?:이건|이거|이것|이 ?(?:내용|대화|얘기|이야기))[은는을를]? ?(?:저장|기록)하지 ?(?:마|말))");

    private OptOuts() {}

    static boolean isIn(String message) {
        return hasPhrase(message) && hasPhrase(OwnWords.of(message));
    }

    private static boolean hasPhrase(String text) {
        return !ENGLISH.find(PlainText.asItStands(text)).isEmpty()
                || (text.chars().anyMatch(c -> c >= FIRST_KANA)
                        && EAST_ASIAN.matcher(text).find());
    }
}
