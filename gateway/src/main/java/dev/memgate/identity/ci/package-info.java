/** Lets a CI job trade the token that its platform signed for a short-lived one of a service account (RFC 8693). */
@NullMarked
package dev.memgate.identity.ci;

import org.jspecify.annotations.NullMarked;
