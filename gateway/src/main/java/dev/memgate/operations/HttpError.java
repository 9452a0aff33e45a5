package dev.memgate.operations;

import dev.memgate.memory.ErrorCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** What can be wrong with a request before any route has looked at it. */
@Getter
@RequiredArgsConstructor
public enum HttpError implements ErrorCode {
    MALFORMED_REQUEST(400, "Check the URL's escapes and the headers."),
    METRICS_TOKEN_REQUIRED(401, "Send the value of MEMGATE_METRICS_TOKEN as a bearer token."),
    METHOD_NOT_ALLOWED(405, "See docs/api.md for the routes that are served."),
    URL_TOO_LONG(414, "Send a shorter URL."),
    HEADERS_TOO_LARGE(431, "Send fewer or shorter headers and cookies.");

    private final int status;
    private final String advice;
}
