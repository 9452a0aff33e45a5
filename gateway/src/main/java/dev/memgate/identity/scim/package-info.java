/**
 * SCIM 2.0, by which a company's directory tells the gateway of its users and groups. What it sends is kept apart from
 * the people who sign in, and {@code ProvisionedPeople} joins the two. Ping's library parses filters and applies
 * patches.
 *
 * <p>A join is for good, so a later change of address moves nothing. A person whose user was deleted is joined to a new
 * one only by their subject or the same external id, and never by an address alone.
 */
@NullMarked
package dev.memgate.identity.scim;

import org.jspecify.annotations.NullMarked;
