/**
 * The gateway as an OAuth server for agents: discovery, registration, the code flow with PKCE, refresh and revocation.
 * Nimbus reads and writes the protocol's messages. A login ends in an ordinary token, whose secret changes every hour.
 */
@NullMarked
package dev.memgate.identity.oauth;

import org.jspecify.annotations.NullMarked;
