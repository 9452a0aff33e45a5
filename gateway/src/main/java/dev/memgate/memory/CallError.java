package dev.memgate.memory;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** What can go wrong with a call once its caller is known. */
@Getter
@RequiredArgsConstructor
public enum CallError implements ErrorCode {
    INVALID_REQUEST(400, "Correct the request and send it again."),
    MALFORMED_BODY(400, "Send one JSON object, encoded as UTF-8."),
    MALFORMED_COMPRESSION(400, "Compress the body as Content-Encoding says, or send it plain without that header."),
    UNSUPPORTED(400, "Leave that option out."),
    FORBIDDEN(403, "Ask an owner of your team."),
    RECALL_ONLY(403, "Do not send it again. An owner of the team can issue a token that may write."),
    ORGANISATION_WIDE(403, "Ask the gateway's operator, who can use the Supermemory console."),
    UPLOADS_OFF(403, "Send the text instead, or ask an owner to set fileUploads in the team's policy."),
    NOT_FOUND(404, "Check the id or name."),
    UNKNOWN_ROUTE(404, "See docs/api.md for the routes that are served."),
    AMBIGUOUS_ID(409, "Use the id that the gateway returned for the write."),
    CONFLICT(409, "Look at the current state, then try again."),
    TOO_LARGE(413, "Send or ask for less at a time."),
    UNSUPPORTED_COMPRESSION(415, "Send the body plain, or compressed once with gzip or deflate."),
    RATE_LIMITED(429, "Wait for the time in Retry-After."),
    UPSTREAM_BUDGET_SPENT(
            429, "Wait for the time in Retry-After. The operator can ask Supermemory for a higher limit."),
    WRITE_BUDGET_SPENT(429, "Wait until 00:00 UTC, or ask an owner to raise limits.writeMegabytesPerDay."),
    BACKLOG_FULL(429, "Try again once the backlog has drained, or ask an owner to raise limits.backlog."),
    INTERNAL(500, "Give the request id to the gateway's operator."),
    UPSTREAM_REFUSED(502, "Give the request id to the gateway's operator."),
    UPSTREAM_REPLY_TOO_LARGE(502, "Ask for fewer results."),
    UPSTREAM_UNAVAILABLE(503, "Carry on without memories and try again later. Writes are still accepted."),
    UPSTREAM_KEY_REJECTED(503, "Your own token is fine. Tell the gateway's operator."),
    UPSTREAM_CREDITS_SPENT(503, "Your own token is fine. Tell the gateway's operator."),
    UPSTREAM_FORBIDDEN(503, "Your own token is fine. Tell the gateway's operator."),
    STORE_NOT_CONFIGURED(503, "Tell the gateway's operator."),
    DATABASE_UNAVAILABLE(503, "Try again shortly. If it lasts, tell the gateway's operator."),
    BUSY(503, "Try again shortly.");

    private final int status;
    private final String advice;
}
