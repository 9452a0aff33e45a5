package dev.memgate.store.local;

import dev.memgate.pool.PoolSide;
import dev.memgate.secret.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * A word in the form that is indexed.
 *
 * @param weight how much the word says before a pool's statistics are known; 1 for an ordinary one
 * @param pieces the words inside an identifier, such as "retry" and "count" in {@code retryCount}
 */
record IndexedWord(String stem, double weight, List<IndexedWord> pieces) {
    IndexedWord(String stem, double weight) {
        this(stem, weight, List.of());
    }

    Stream<IndexedWord> withPieces() {
        return Stream.concat(Stream.of(this), pieces.stream());
    }

    /** The key under which a side indexes this word. It is stored, so the recipe must never change. */
    long term(PoolSide side) {
        return ByteBuffer.wrap(Sha256.of(side.id() + ":" + stem)).getLong();
    }
}
