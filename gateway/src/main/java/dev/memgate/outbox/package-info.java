/**
 * Durable, ordered delivery. A change is committed here before it is acknowledged, and stays until its store confirms.
 *
 * <p>Each write becomes an upstream document of its own, called a part, with a stable id. So sending it twice changes
 * nothing, and no append is dropped because an earlier one is still being processed. A document's parts go in order,
 * and teams take turns.
 *
 * <p>An outage never ends in a dead letter. A part that always fails becomes one only when other writes to that store
 * succeed between its attempts. A delete is repeated until it is confirmed, and "not found" confirms it only after the
 * settle time, since an upstream can deny having what it has just taken.
 */
@NullMarked
package dev.memgate.outbox;

import org.jspecify.annotations.NullMarked;
