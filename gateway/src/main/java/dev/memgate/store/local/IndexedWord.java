package dev.memgate.store.local;

import dev.memgate.secret.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A word in the form that is indexed.
 *
 * @param written as the text had it
 * @param weight how much the word says before a pool's statistics are known; 1 for an ordinary one
 * @param pieces the words inside an identifier, such as "retry" and "count" in {@code retryCount}
 */
record IndexedWord(String written, String stem, double weight, List<IndexedWord> pieces) {
    private static final Pattern CODE = Pattern.compile("(?=.*\\d).{3,}|[A-Z]{6,}");

    IndexedWord(String written, String stem, double weight) {
        this(written, stem, weight, List.of());
    }

    /** Whether it is a name from code or an error code, which means nothing to a model and is looked for as it stands. */
    boolean isIdentifier() {
        return pieces.size() > 1 || CODE.matcher(written).matches();
    }

    Stream<IndexedWord> withPieces() {
        return Stream.concat(Stream.of(this), pieces.stream());
    }

    /** The key under which a side indexes this word. It is stored, so the recipe must never change. */
    long term(long sideId) {
        return ByteBuffer.wrap(Sha256.of(sideId + ":" + stem)).getLong();
    }
}
