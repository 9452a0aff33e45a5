package dev.memgate.testing;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Drops what a test has left for the shared gateway to embed. Megabytes of it would take a core from the tests that follow. */
public final class EmbeddingBacklog implements AfterEachCallback {

    @Override
    public void afterEach(ExtensionContext context) {
        Gateway.sharedIfStarted().ifPresent(gateway -> gateway.sql("""
                DELETE FROM local_vector WHERE (part_seq, position) IN (
                    SELECT part_seq, position FROM local_vector WHERE signs IS NULL
                    ORDER BY part_seq DESC OFFSET 20 FOR UPDATE SKIP LOCKED)"""));
    }
}
