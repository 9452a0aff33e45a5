/**
 * Supermemory as a store, over its v5 API. Nothing that the upstream says in an error leaves this package.
 *
 * <p>Each team has a breaker of its own, since a team's requests can be what makes an upstream slow. The upstream's
 * breaker counts a failure only if another team is failing too, or if no other team has called lately. Only outages
 * count against a breaker. A refused write becomes a dead letter, while a refused key, spent credit or a 429 holds the
 * write.
 */
@NullMarked
package dev.memgate.store.supermemory;

import org.jspecify.annotations.NullMarked;
