package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CueScannerTest {

    private final List<String> all = SecretDetectors.DETECTORS.stream()
            .flatMap(each -> each.cues().stream())
            .filter(cue -> cue.chars().allMatch(c -> c < 0x80 || Character.toUpperCase(c) == c))
            .distinct()
            .toList();

    @Test
    void findsWhatASearchForEachCueInTurnFinds() {
        var cues = new CueScanner(all.stream()
                .map(cue -> CuedDetector.of(cue, cue, "(?s).{" + cue.length() + "}", value -> true))
                .toList());
        List<Pattern> searches = all.stream()
                .map(cue -> Pattern.compile(cue, Pattern.LITERAL | Pattern.CASE_INSENSITIVE))
                .toList();
        var random = new Random(1);
        for (int round = 0; round < 3_000; round++) {
            String text = piecesOfCues(random);
            List<FlaggedSpan> expected = new ArrayList<>();
            for (Pattern search : searches) {
                search.matcher(text)
                        .results()
                        .forEach(match -> expected.add(new FlaggedSpan(match.start(), match.end(), search.pattern())));
            }

            assertThat(cues.find(new PlainText(text))).as("%s", text).isEqualTo(expected);
        }
    }

    @Test
    void aCharacterThatTheAutomatonTakesForAnotherIsNoCue() {
        var cues = new CueScanner(List.of(CuedDetector.of("any", "key", "(?s).{3}", value -> true)));

        assertThat(cues.find(new PlainText("k\u00e5y, KEY"))).containsExactly(new FlaggedSpan(5, 8, "any"));
    }

    private String piecesOfCues(Random random) {
        var text = new StringBuilder();
        for (int piece = 0; piece < 4; piece++) {
            String cue = all.get(random.nextInt(all.size()));
            cue = random.nextBoolean() ? cue : cue.substring(0, random.nextInt(cue.length()));
            text.append(random.nextBoolean() ? cue : cue.toUpperCase(Locale.ROOT));
        }
        return text.toString();
    }
}
