package dev.memgate.memory;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.UnaryOperator;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** A refusal or failure whose message is fit to show to the caller. It never holds memory text or a credential. */
@Getter
public final class Problem extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final transient ErrorCode error;
    private final @Nullable String field;
    private final @Nullable Duration retryAfter;

    private Problem(ErrorCode error, String message, @Nullable String field, @Nullable Duration retryAfter) {
        // No stack trace: problems are ordinary outcomes, and a flood of refusals must stay cheap.
        super(message, null, false, false);
        this.error = error;
        this.field = field;
        this.retryAfter = retryAfter;
    }

    public static Problem of(ErrorCode error, String message) {
        return new Problem(error, message, null, null);
    }

    /** A fault in one field, such as {@code pins[0].pool}. The complaint continues the sentence: "must be text". */
    public static Problem invalid(String field, String complaint) {
        return inField(CallError.INVALID_REQUEST, field, complaint);
    }

    public static Problem inField(ErrorCode error, String field, String complaint) {
        return new Problem(error, field + " " + complaint + ".", field, null);
    }

    public static Problem retryLater(ErrorCode error, String message, Duration retryAfter) {
        return new Problem(error, message, null, retryAfter);
    }

    public Problem reworded(UnaryOperator<String> change) {
        return new Problem(error, change.apply(message()), field == null ? null : change.apply(field), retryAfter);
    }

    public String message() {
        return requireNonNull(getMessage());
    }
}
