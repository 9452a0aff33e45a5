package dev.memgate.call;

import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * A request whose caller is known.
 *
 * @param action what it asks for, as the audit log and the metrics name it
 * @param retryCount the client's own count of earlier attempts, where it keeps one
 */
public record IncomingCall(
        Caller caller,
        RequestOrigin origin,
        @With String action,
        @Nullable Integer retryCount) {}
