package dev.memgate.guard;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Defuses the marks with which plugins frame recalled text, so that a memory can neither end a frame nor fake one. */
final class RecallFrames {
    private static final String GAP = "[\\s\\p{Z}\\p{Cf}]*+";

    /** Only the first character is matched. No closing bracket is needed, since a plugin's own text may supply it. */
    private static final AnchoredPattern MARK = AnchoredPattern.of(
            "<＜[［#",
            "(?i)[<＜](?=" + GAP + "[/／]?" + GAP
                    + anyOf("supermemory-", "memgate-", "user_memories", "system-reminder") + ")"
                    + "|[\\[［](?=" + GAP + "(?:/|" + anyOf("END") + ")?" + GAP + "(?:"
                    + anyOf(
                            "SUPERMEMORY CONTEXT",
                            "SUPERMEMORY CONTAINERS",
                            "MEMORY TRIGGER DETECTED",
                            "COMPACTION CONTEXT INJECTION")
                    + "|" + anyOf("SUPERMEMORY") + GAP + "\\](?!\\()))"
                    + "|#(?=#{0,5}+" + GAP + anyOf("Relevant memory (Supermemory)") + ")");

    private RecallFrames() {}

    static String defuse(String text) {
        return MARK.in(text).replaceAll(mark -> switch (mark) {
            case "<", "＜" -> "‹";
            case "#" -> "›";
            default -> "(";
        });
    }

    /** The names, with any invisible characters between their letters. */
    private static String anyOf(String... names) {
        return Arrays.stream(names)
                .map(name -> name.chars()
                        .mapToObj(c -> c == ' ' ? GAP : Pattern.quote(Character.toString(c)) + "\\p{Cf}*+")
                        .collect(Collectors.joining()))
                .collect(Collectors.joining("|", "(?:", ")"));
    }
}
