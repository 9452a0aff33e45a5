package dev.memgate.ledger;

import org.jspecify.annotations.Nullable;

/**
 * A memory that is to be forgotten.
 *
 * @param partId the part whose chunks would bring it back. Null where there are none, or the store names no part
 */
public record ForgottenMemory(String idInStore, @Nullable String partId) {}
