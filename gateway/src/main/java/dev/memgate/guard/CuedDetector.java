package dev.memgate.guard;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds one kind of text. It is tried only where one of its cues stands.
 *
 * @param cues in lower case
 */
record CuedDetector(List<String> cues, Reader reader) {

    /** To keep a scan linear, a reader either reads a bounded stretch or returns the end of what it read. */
    interface Reader {

        /** Adds what it finds at a cue, and returns the place before which that cue need not be tried again. */
        int read(PlainText view, int cueStart, int cueEnd, List<FlaggedSpan> found);
    }

    static CuedDetector of(String cues, Reader reader) {
        return new CuedDetector(List.of(cues.split("\\|", -1)), reader);
    }

    /**
     * The expression matches from the cue on, and must repeat possessively or within bounds. Its first group is what was
     * sought; if it has none, the whole match is.
     */
    static CuedDetector of(String kind, String cues, String regex, Predicate<String> confirms) {
        Pattern pattern = Pattern.compile(regex);
        return of(cues, (view, start, end, found) -> {
            Matcher match = view.match(pattern, start);
            if (match == null) {
                return end;
            }
            int group = Math.min(1, match.groupCount());
            if (confirms.test(match.group(group))) {
                found.add(new FlaggedSpan(match.start(group), match.end(group), kind));
            }
            return match.end();
        });
    }

    CuedDetector atWordStart() {
        return new CuedDetector(
                cues, (view, start, end, found) -> view.startsWord(start) ? reader.read(view, start, end, found) : end);
    }
}
