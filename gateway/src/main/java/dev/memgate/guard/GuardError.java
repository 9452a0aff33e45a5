package dev.memgate.guard;

import dev.memgate.memory.ErrorCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Why a guard refused a call. */
@Getter
@RequiredArgsConstructor
public enum GuardError implements ErrorCode {
    SECRET_REFUSED(400, "Take the secret out and send the rest again."),
    PATTERN_TOO_SLOW(400, "Send less at a time, or ask an owner to simplify that pattern.");

    private final int status;
    private final String advice;
}
