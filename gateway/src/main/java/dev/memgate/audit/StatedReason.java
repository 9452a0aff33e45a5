package dev.memgate.audit;

import dev.memgate.guard.SecretDetectors;
import dev.memgate.input.JsonFields;

/** Why something was done. It is kept for good and shown to others, so it has no secret in it. */
public record StatedReason(String text) {

    private static final int MAX_LENGTH = 500;

    public static StatedReason read(JsonFields fields) {
        return new StatedReason(
                SecretDetectors.redact(fields.text("reason", MAX_LENGTH).strip()));
    }
}
