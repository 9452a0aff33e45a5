package dev.memgate.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a person said and all that answered it, in any plugin's transcript. Other text is a single turn. */
record TranscriptTurn(int start, int end, List<Message> messages) {
    /** The text is without the transcript's markup. */
    record Message(boolean byPerson, String text) {}

    private static final String ROLE = "(user|human|assistant|system|developer|tool)";

    /** How a message begins in Claude Code, dsh and Cursor; omp and Codex; OpenClaw; and a plain conversation. */
    private static final List<Pattern> FORMATS = Stream.of(
                    "<\\|(?:turn_start\\|>[^<]{0,60}+<\\|)?start\\|>" + ROLE + "[\\w:]{0,30}+<\\|message\\|>",
                    "^(?:\\d{1,6}\\. )?\\[" + ROLE + "\\]:?",
                    "^\\[role: " + ROLE + "\\]",
                    "^" + ROLE + ":")
            .map(regex -> Pattern.compile(regex, Pattern.MULTILINE | Pattern.CASE_INSENSITIVE))
            .toList();

    private static final AnchoredPattern MARKUP = AnchoredPattern.of(
            "<[`",
            "(?:<\\|turn_start\\|>[\\d:.TZ+-]{0,40}+|<\\|(?:end|turn_end)\\|>|\\[[a-z]{1,12}:end\\]|\\A`?\\[Session [^\\]\\n]{0,200}+\\])");

    static List<TranscriptTurn> in(String text) {
        var turns = new ArrayList<TranscriptTurn>();
        var messages = new ArrayList<Message>();
        Matcher heading = formatOf(text).matcher(text);
        int turnStart = 0;
        int messageStart = 0;
        boolean byPerson = true;
        while (findsNext(heading, text, messageStart)) {
            Message message = message(byPerson, text.substring(messageStart, heading.start()));
            boolean nextByPerson = (heading.group(1).equalsIgnoreCase("user")
                            || heading.group(1).equalsIgnoreCase("human"))
                    && !heading.group().contains(":tool");
            if (messageStart == 0 && message.text().isEmpty()) {
                turnStart = heading.start();
            } else {
                messages.add(message);
            }
            if (nextByPerson && !byPerson) {
                turns.add(new TranscriptTurn(turnStart, heading.start(), List.copyOf(messages)));
                messages.clear();
                turnStart = heading.start();
            }
            byPerson = nextByPerson;
            messageStart = heading.end();
        }
        messages.add(message(byPerson, text.substring(messageStart)));
        turns.add(new TranscriptTurn(turnStart, text.length(), List.copyOf(messages)));
        return turns;
    }

    /** The first format is tried only at its opening mark, which is many times quicker than trying every place. */
    private static boolean findsNext(Matcher heading, String text, int from) {
        if (!heading.pattern().equals(FORMATS.get(0))) {
            return heading.find();
        }
        int at = text.indexOf("<|", from);
        while (at >= 0 && !heading.region(at, text.length()).lookingAt()) {
            at = text.indexOf("<|", at + 1);
        }
        return at >= 0;
    }

    /** The format that shows first. Lines in another one were pasted, and begin no message. */
    private static Pattern formatOf(String text) {
        Pattern earliest = FORMATS.get(0);
        int before = text.length();
        for (Pattern format : FORMATS) {
            Matcher heading = format.matcher(text).region(0, before);
            if (findsNext(heading, text, 0)) {
                earliest = format;
                before = heading.start();
            }
        }
        return earliest;
    }

    private static Message message(boolean byPerson, String raw) {
        String text = MARKUP.in(raw).replaceAll(markup -> "").strip();
        // omp wraps a whole transcript in backticks.
        boolean strayBacktick = !text.isEmpty() && text.indexOf('`') == text.length() - 1;
        return new Message(byPerson, strayBacktick ? text.substring(0, text.length() - 1) : text);
    }
}
