package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Measures the figures in docs/development.md. A secret counts as caught only if every character of it is removed. */
class SecretCorpusTest {
    private static final int SEEDS = 20;

    /** Each set with its least precision and recall. {@code -Dcorpus=/path/to/set.txt} scores one more. */
    static Stream<Arguments> sets() {
        return Stream.concat(
                Stream.of(Arguments.of("tuning", 0.99, 0.99), Arguments.of("held-out", 0.97, 0.97)),
                Stream.ofNullable(System.getProperty("corpus")).map(path -> Arguments.of(path, 0.97, 0.97)));
    }

    @ParameterizedTest
    @MethodSource("sets")
    void precisionAndRecallHold(String part, double leastPrecision, double leastRecall) throws IOException {
        int secrets = 0;
        int findings = 0;
        var missed = new ArrayList<String>();
        var mistaken = new ArrayList<String>();
        for (int seed = 0; seed < SEEDS; seed++) {
            for (Corpus.Transcript transcript : new Corpus(seed).read(part)) {
                List<FlaggedSpan> found = FlaggedSpan.merged(SecretDetectors.find(transcript.text()));
                secrets += transcript.secrets().size();
                findings += found.size();
                transcript.secrets().stream()
                        .filter(secret -> found.stream()
                                .noneMatch(span -> span.start() <= secret.start() && span.end() >= secret.end()))
                        .forEach(secret -> missed.add(excerpt(transcript, secret)));
                found.stream()
                        .filter(span -> transcript.secrets().stream()
                                .noneMatch(secret -> span.start() < secret.end() && span.end() > secret.start()))
                        .forEach(span -> mistaken.add(excerpt(transcript, span)));
            }
        }
        double precision = 1 - (double) mistaken.size() / findings;
        double recall = 1 - (double) missed.size() / secrets;
        System.out.printf("%s: %d secrets, precision %.3f, recall %.3f%n", part, secrets / SEEDS, precision, recall);

        assertThat(precision).as("mistaken: %s", mistaken).isGreaterThanOrEqualTo(leastPrecision);
        assertThat(recall).as("missed: %s", missed).isGreaterThanOrEqualTo(leastRecall);
    }

    @Test
    void redactingTwiceChangesNothingMore() throws IOException {
        for (Corpus.Transcript transcript : new Corpus(0).read("tuning")) {
            String once = SecretDetectors.redact(transcript.text());
            assertThat(SecretDetectors.redact(once)).isEqualTo(once);
        }
    }

    private static String excerpt(Corpus.Transcript transcript, FlaggedSpan span) {
        return transcript.text().substring(Math.max(0, span.start() - 20), span.end());
    }
}
