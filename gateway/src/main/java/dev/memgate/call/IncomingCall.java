package dev.memgate.call;

import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import lombok.With;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A request whose caller is known.
 *
 * @param action what it asks for, as the audit log and the metrics name it
 * @param retryCount the client's own count of earlier attempts, where it keeps one
 * @param subjects read only for a caller who is in several teams
 */
@With
public record IncomingCall(
        Caller caller,
        RequestOrigin origin,
        String action,
        @Nullable Integer retryCount,
        Mono<CallSubjects> subjects) {

    private static final Mono<CallSubjects> NO_SUBJECTS = Mono.just(CallSubjects.NONE);

    public IncomingCall(Caller caller, RequestOrigin origin, String action, @Nullable Integer retryCount) {
        this(caller, origin, action, retryCount, NO_SUBJECTS);
    }
}
