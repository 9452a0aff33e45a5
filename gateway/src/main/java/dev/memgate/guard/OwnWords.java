package dev.memgate.guard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a person said in a message, without what they pasted and what their agent's host added. A fence or a tag that is
 * never closed hides nothing, since it is worse to miss what a person said than to heed what they did not.
 */
final class OwnWords {

    private static final Pattern DELIMITER = Pattern.compile(
            "(?m)^[ \\t]{0,8}+(`{3,}+|~{3,}+)|(`{3,}+)"
                    + "|<(/?)(system[-_]reminder|(?:local-command|bash)-std(?:out|err)|tool_(?:result|output|use)|function_results|ide_\\w{1,20}+"
                    + "|environment_(?:context|details)|user_instructions|attached_files|file_contents?|task-notification|code|pre)(?: [^<>\\n]{0,200}+)?>");

    /** Quoted lines, lines that a tool numbered, comments, inline code, and strings in code. */
    private static final Pattern PASTED =
            Pattern.compile("(?m)^[ \\t]{0,8}+(?:> |\\d{1,7}+[\\t→]|[\\w./-]{1,200}+:\\d{1,7}+:).*+"
                    + "|(?<!\\S)[+-]?(?://|/\\*|<!--).*+|(?<=\\n)[+-]?[ \\t]{0,80}+(?:# |(?<= )\\* (?=.{0,200}+\\n[ \\t]{0,80}+\\*/)).*+|(?<=[^\\s] ) # .*+"
                    + "|`[^`\\n]{1,300}+`|(?<=\\(|= |=|\": )\"[^\"\\n]{1,300}+\"");

    private static final int MAX_OPEN = 8;

    private OwnWords() {}

    static String of(String message) {
        var blocks = new ArrayList<FlaggedSpan>();
        var open = new HashMap<String, Integer>();
        Matcher delimiter = DELIMITER.matcher(message);
        while (delimiter.find()) {
            boolean fence = delimiter.group(4) == null;
            String name = fence ? delimiter.group().strip() : delimiter.group(4);
            Integer start = open.get(name);
            if (start != null && (fence || !delimiter.group(3).isEmpty())) {
                blocks.add(new FlaggedSpan(start, delimiter.end(), name));
                // What was opened inside the block ends with it.
                open.values().removeIf(other -> other >= start);
            } else if ((fence || delimiter.group(3).isEmpty()) && open.size() < MAX_OPEN) {
                open.putIfAbsent(name, delimiter.start());
            }
        }
        return PASTED.matcher(FlaggedSpan.replace(message, FlaggedSpan.merged(blocks), block -> "\n"))
                .replaceAll("\n");
    }
}
