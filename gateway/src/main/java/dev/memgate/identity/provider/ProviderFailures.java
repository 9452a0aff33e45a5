package dev.memgate.identity.provider;

import dev.memgate.http.FailureReports;
import dev.memgate.identity.IdentityError;
import dev.memgate.memory.Problem;
import java.util.regex.Pattern;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2Error;

/** Puts a provider's refusals and outages in words. */
@Slf4j
public final class ProviderFailures {

    private static final Pattern ERROR_CODE = Pattern.compile("[a-z_]{1,64}");

    private ProviderFailures() {}

    public static Problem toProblem(Throwable failure, String requestId) {
        if (failure instanceof Problem problem) {
            return problem;
        }
        OAuth2Error error = oauthError(failure);
        Problem problem = error == null
                ? Problem.of(IdentityError.PROVIDER_UNAVAILABLE, "The identity provider did not answer as it should.")
                : refused(error.getErrorCode());
        log.atWarn()
                .addKeyValue("requestId", requestId)
                .log("A sign-in failed. {} ({})", problem.message(), FailureReports.describe(failure));
        return problem;
    }

    /** For the log: an operator needs to tell a wrong client secret from an outage. */
    static String describe(Throwable failure) {
        OAuth2Error error = oauthError(failure);
        return FailureReports.describe(failure) + (error == null ? "" : shown(error.getErrorCode()));
    }

    private static @Nullable OAuth2Error oauthError(Throwable failure) {
        if (failure instanceof OAuth2AuthenticationException refusal) {
            return refusal.getError();
        }
        return failure instanceof OAuth2AuthorizationException refusal ? refusal.getError() : null;
    }

    /** Shows only the error's code: its description is free text, which may quote a token. */
    public static Problem refused(String code) {
        return Problem.of(
                IdentityError.PROVIDER_REFUSED, "The identity provider did not sign you in" + shown(code) + ".");
    }

    private static String shown(String code) {
        return ERROR_CODE.matcher(code).matches() ? ": " + code : "";
    }
}
