package dev.memgate.http;

import dev.memgate.guard.SecretDetectors;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.r2dbc.spi.R2dbcException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** Turns any exception into a {@link Problem} that is safe to show. */
public final class FailureReports {

    private static final Logger log = LoggerFactory.getLogger(FailureReports.class);

    /** SQLSTATEs for bad data, a broken constraint and bad SQL, less the one for a missing privilege. */
    private static final Pattern OWN_MISTAKES = Pattern.compile("(22|23|42(?!501))...");

    private FailureReports() {}

    public static Problem toProblem(Throwable failure, String requestId) {
        if (failure instanceof Problem problem) {
            // A message may name a key or value that the caller sent.
            return problem.reworded(SecretDetectors::redact);
        }
        // Calls to an upstream report their own timeouts, so a bare one comes from waiting on the database.
        if (isDatabaseTrouble(failure) && !isOwnMistake(failure)) {
            log.atWarn().addKeyValue("requestId", requestId).log("The database failed a call: {}", describe(failure));
            return Problem.of(CallError.DATABASE_UNAVAILABLE, "The gateway's database is not available.");
        }
        log.atError()
                .addKeyValue("requestId", requestId)
                .log(
                        "Unexpected {} at {}",
                        describe(failure),
                        Arrays.stream(failure.getStackTrace()).limit(12).toList());
        return Problem.of(CallError.INTERNAL, "The gateway failed unexpectedly.");
    }

    private static boolean isDatabaseTrouble(Throwable failure) {
        return failure instanceof DataAccessException
                || failure instanceof TransactionException
                || failure instanceof R2dbcException
                || failure instanceof TimeoutException;
    }

    /** A statement that is wrong in itself is a fault to report, and must not pass for an outage. */
    private static boolean isOwnMistake(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof R2dbcException database && database.getSqlState() != null) {
                return OWN_MISTAKES.matcher(database.getSqlState()).matches();
            }
        }
        return false;
    }

    /** Names a failure for the log without its message, which may quote what a user sent. */
    public static String describe(Throwable failure) {
        var causes = new StringJoiner(" < ");
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String detail = cause instanceof R2dbcException database && database.getSqlState() != null
                    ? " (SQLSTATE " + database.getSqlState() + ")"
                    : cause instanceof Problem problem ? " (" + problem.message() + ")" : "";
            causes.add(cause.getClass().getSimpleName() + detail);
        }
        return causes.toString();
    }
}
