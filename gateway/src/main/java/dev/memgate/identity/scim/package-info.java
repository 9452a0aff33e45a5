/**
 * SCIM 2.0, by which a company's directory tells the gateway of its users and groups. What it sends is kept apart from the
 * people who sign in, and {@code ProvisionedPeople} joins the two. Ping's library parses filters and applies patches.
 */
@NullMarked
package dev.memgate.identity.scim;

import org.jspecify.annotations.NullMarked;
