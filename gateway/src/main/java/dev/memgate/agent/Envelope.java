package dev.memgate.agent;

import dev.memgate.call.IncomingCall;
import org.springframework.http.HttpHeaders;

/** A request whose body says what is asked, as an MCP message does. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a body is too large to copy.
public record Envelope(IncomingCall incoming, HttpHeaders headers, byte[] body) {}
