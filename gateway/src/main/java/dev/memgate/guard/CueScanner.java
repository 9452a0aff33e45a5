package dev.memgate.guard;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs detectors in one pass over a text: an Aho-Corasick automaton finds their cues, and each is tried only there. */
final class CueScanner {
    private static final int ALPHABET = 64;
    private static final int[] NONE = {};

    private record Cue(String text, CuedDetector detector) {
        boolean standsAt(String in, int start) {
            for (int i = 0; i < text.length(); i++) {
                char c = in.charAt(start + i);
                if ((c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c) != text.charAt(i)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** One cue's way through one text. Going on from the end of each match keeps the scan linear. */
    private static final class Progress {

        final List<FlaggedSpan> found = new ArrayList<>();
        int from;
    }

    private final List<Cue> cues;

    /** The next state, at {@code state * ALPHABET + symbol}. */
    private final char[] next;

    /** For each state, the cues that may end there. To keep its table small, it takes some characters for one another. */
    private final int[][] ending;

    CueScanner(List<CuedDetector> detectors) {
        cues = detectors.stream()
                .flatMap(detector ->
                        detector.cues().stream().flatMap(CueScanner::spellings).map(text -> new Cue(text, detector)))
                .toList();
        int states = 1 + cues.stream().mapToInt(cue -> cue.text().length()).sum();
        if (states > Character.MAX_VALUE) {
            throw new IllegalArgumentException("Too many cues for one automaton");
        }
        next = new char[states * ALPHABET];
        ending = new int[states][];
        Arrays.fill(ending, NONE);
        char last = 0;
        for (int cue = 0; cue < cues.size(); cue++) {
            String text = cues.get(cue).text();
            int state = 0;
            for (int i = 0; i < text.length(); i++) {
                int edge = state * ALPHABET + symbol(text.charAt(i));
                if (next[edge] == 0) {
                    next[edge] = ++last;
                }
                state = next[edge];
            }
            ending[state] = both(ending[state], new int[] {cue});
        }
        addFallbacks();
    }

    /** Places in the original text, in the order of the detectors and of each one's cues. */
    List<FlaggedSpan> find(PlainText view) {
        String text = view.text();
        Map<Integer, Progress> byCue = new TreeMap<>();
        int state = 0;
        for (int i = 0; i < text.length(); i++) {
            state = next[state * ALPHABET + symbol(text.charAt(i))];
            if (ending[state] != NONE) {
                tryCues(ending[state], view, i + 1, byCue);
            }
        }
        if (byCue.isEmpty()) {
            return List.of();
        }
        var found = new ArrayList<FlaggedSpan>();
        byCue.values().forEach(progress -> progress.found.forEach(span -> found.add(view.inOriginal(span))));
        return found;
    }

    private void tryCues(int[] numbers, PlainText view, int end, Map<Integer, Progress> byCue) {
        for (int number : numbers) {
            Cue cue = cues.get(number);
            int start = end - cue.text().length();
            if (cue.standsAt(view.text(), start)) {
                Progress progress = byCue.computeIfAbsent(number, first -> new Progress());
                if (start >= progress.from) {
                    progress.from = cue.detector().reader().read(view, start, end, progress.found);
                }
            }
        }
    }

    /** The automaton ignores the case of ASCII letters only, so a cue with others is also entered with capitals. */
    private static Stream<String> spellings(String cue) {
        return IntStream.of(0, 1, cue.length())
                .mapToObj(capitals -> {
                    char[] letters = cue.toCharArray();
                    for (int i = 0; i < capitals; i++) {
                        letters[i] = letters[i] < 0x80 ? letters[i] : Character.toUpperCase(letters[i]);
                    }
                    return new String(letters);
                })
                .distinct();
    }

    /** Breadth first, gives each state the edges and the endings of its longest proper suffix. */
    private void addFallbacks() {
        int[] suffix = new int[ending.length];
        Deque<Integer> waiting = new ArrayDeque<>(List.of(0));
        while (!waiting.isEmpty()) {
            int state = waiting.remove();
            ending[state] = both(ending[state], ending[suffix[state]]);
            for (int symbol = 0; symbol < ALPHABET; symbol++) {
                int edge = state * ALPHABET + symbol;
                char fallback = state == 0 ? 0 : next[suffix[state] * ALPHABET + symbol];
                if (next[edge] == 0) {
                    next[edge] = fallback;
                } else {
                    suffix[next[edge]] = fallback;
                    waiting.add((int) next[edge]);
                }
            }
        }
    }

    private static int[] both(int[] some, int[] others) {
        return others.length == 0
                ? some
                : IntStream.concat(IntStream.of(some), IntStream.of(others)).toArray();
    }

    /** The same for both cases of an ASCII letter. */
    private static int symbol(char c) {
        return (c & 31) | ((c & 64) >> 1);
    }
}
