package dev.memgate.access;

import dev.memgate.memory.Passage;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Gives each fact one place among a search's hits. Texts are compared without being revealed, so a hit that is dropped
 * here does not count as received.
 */
public final class DistinctHits {
    /** Scores that are no further apart say nothing about which hit is better. */
    private static final double NEAR_EQUAL = 0.01;

    private static final Pattern NOT_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

    /** Of two copies, a memory stands for a chunk, and then the newer for the older. */
    private static final Comparator<GuardedPassage> TO_KEEP = Comparator.comparing(
                    (GuardedPassage hit) -> hit.stored().kind() == Passage.Kind.MEMORY)
            .thenComparing(hit -> hit.stored().createdAt());

    private static final Comparator<GuardedPassage> NEWEST_FIRST = Comparator.comparing(
                    (GuardedPassage hit) -> hit.stored().createdAt())
            .reversed();

    private record Wording(String text, boolean forgotten) {}

    private DistinctHits() {}

    /** The best first, and of near-equal ones the newer. */
    public static List<GuardedPassage> of(List<GuardedPassage> hits) {
        List<GuardedPassage> ranked = new ArrayList<>(hits);
        ranked.sort(GuardedPassage.BEST_FIRST);
        Map<Wording, List<GuardedPassage>> copies = new LinkedHashMap<>();
        for (GuardedPassage hit : ranked) {
            copies.computeIfAbsent(new Wording(plain(hit), hit.isForgotten()), first -> new ArrayList<>(1))
                    .add(hit);
        }
        List<GuardedPassage> kept = new ArrayList<>();
        for (List<GuardedPassage> alike : copies.values()) {
            GuardedPassage hit = alike.size() == 1 ? alike.get(0) : oneOf(alike);
            if (!repeatsAny(kept, hit)) {
                kept.add(hit);
            }
        }
        for (int start = 0, end = 0; start < kept.size(); start = end) {
            while (end < kept.size() && kept.get(start).score() - kept.get(end).score() <= NEAR_EQUAL) {
                end++;
            }
            kept.subList(start, end).sort(NEWEST_FIRST);
        }
        return kept;
    }

    private static boolean repeatsAny(List<GuardedPassage> kept, GuardedPassage hit) {
        for (GuardedPassage better : kept) {
            if (isDrawnFrom(better, hit) || isDrawnFrom(hit, better)) {
                return true;
            }
        }
        return false;
    }

    /** The copies come best first. */
    private static GuardedPassage oneOf(List<GuardedPassage> copies) {
        long documents =
                copies.stream().map(GuardedPassage::documentId).distinct().count();
        return Collections.max(copies, TO_KEEP).withScore(copies.get(0).score()).withTimesSaved((int) documents);
    }

    /** A store rewords what it extracts and names only the write, so a memory's own chunk is known by holding most of its words. */
    private static boolean isDrawnFrom(GuardedPassage memory, GuardedPassage chunk) {
        if (memory.stored().kind() != Passage.Kind.MEMORY || chunk.stored().kind() != Passage.Kind.CHUNK) {
            return false;
        }
        String part = memory.partId();
        if (part == null || !part.equals(chunk.partId())) {
            return false;
        }
        List<String> words = NOT_WORD.splitAsStream(plain(memory)).toList();
        return 3 * words.stream().filter(plain(chunk)::contains).count() >= 2L * words.size();
    }

    /** In lower case, with one space between words. A regular expression would take a tenth of a recall's time. */
    private static String plain(GuardedPassage hit) {
        char[] text = Normalizer.normalize(hit.stored().text(), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .toCharArray();
        int length = 0;
        for (char c : text) {
            boolean space = c <= ' ' || (c >= 0x7F && (Character.isSpaceChar(c) || Character.isISOControl(c)));
            if (!space || (length > 0 && text[length - 1] != ' ')) {
                text[length++] = space ? ' ' : c;
            }
        }
        return new String(text, 0, length).strip();
    }
}
