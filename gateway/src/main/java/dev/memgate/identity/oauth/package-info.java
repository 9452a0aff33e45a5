/**
 * The gateway as an OAuth server for agents: discovery, registration, the code flow with PKCE, refresh and revocation.
 * Nimbus reads and writes the protocol's messages. A login ends in an ordinary token, whose secret changes every hour.
 *
 * <p>Each refresh replaces the refresh token. One that comes back within a minute gets the same answer, so that two
 * processes can refresh at once. One whose successors nobody has used gets new ones, so that a lost reply ends nothing.
 * Any other reuse revokes the login, since two parties hold it.
 */
@NullMarked
package dev.memgate.identity.oauth;

import org.jspecify.annotations.NullMarked;
