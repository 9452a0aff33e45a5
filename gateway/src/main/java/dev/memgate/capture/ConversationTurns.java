package dev.memgate.capture;

import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The turns of a conversation, which its client sends whole each time. A turn's mark is a keyed hash of it and of all
 * the turns before it. So sends can come in any order, a regenerated turn is new, and a repeated "yes" is not lost.
 *
 * @param ends where in the text each turn ends
 */
public record ConversationTurns(List<String> marks, List<Integer> ends) {

    static final ConversationTurns NONE = new ConversationTurns(List.of(), List.of());

    private static final int MAX_TURNS = 20_000;
    private static final Pattern NEXT_SPEAKER = Pattern.compile("\\n(?=[^\\s:]{1,64}: )");

    static ConversationTurns of(WriteDraft draft, TextFingerprints fingerprints) {
        if (!draft.cumulative() || draft.kind() != WriteKind.TRANSCRIPT) {
            return NONE;
        }
        String text = draft.content();
        List<Integer> ends = Stream.concat(
                        NEXT_SPEAKER.matcher(text).results().limit(MAX_TURNS).map(MatchResult::start),
                        Stream.of(text.length()))
                .toList();
        List<String> marks = new ArrayList<>();
        for (int i = 0; i < ends.size(); i++) {
            String before = i == 0 ? "" : marks.get(i - 1);
            marks.add(fingerprints.of(before
                    + text.substring(i == 0 ? 0 : ends.get(i - 1), ends.get(i)).stripTrailing()));
        }
        return new ConversationTurns(marks, ends);
    }

    boolean opensAnew(Set<String> held) {
        return !marks.isEmpty() && !held.contains(marks.get(0));
    }

    /** How much of the text's start a document with these marks holds. */
    int lengthHeld(Set<String> held) {
        return IntStream.range(0, marks.size())
                .filter(i -> held.contains(marks.get(i)))
                .map(ends::get)
                .max()
                .orElse(0);
    }
}
