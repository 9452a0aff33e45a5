package dev.memgate.call;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says in an audit event why a call was refused, where the outcome's code alone does not. */
final class RefusalReasons {
    private static final Pattern PLAIN_FIELD = Pattern.compile("[A-Za-z]{1,32}(?=$|[.\\[])");

    private RefusalReasons() {}

    /**
     * Owners read the log, so it gets only the first sentence and the outermost field. Later sentences may list the caller's
     * private spaces, and inner fields are the caller's own keys.
     */
    static Map<String, String> details(Problem problem) {
        if (problem.error() != CallError.FORBIDDEN && problem.error() != CallError.INVALID_REQUEST) {
            return Map.of();
        }
        String message = problem.message();
        String field = problem.field();
        if (field != null && message.startsWith(field)) {
            Matcher outermost = PLAIN_FIELD.matcher(field);
            String named =
                    outermost.matches() ? field : outermost.lookingAt() ? "A value in " + outermost.group() : "A field";
            message = named + message.substring(field.length());
        }
        int end = message.indexOf(". ");
        return Map.of("refusal", end < 0 ? message : message.substring(0, end + 1));
    }
}
