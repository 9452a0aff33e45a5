/**
 * Names and counts for the admin UI. It keeps sums of its own and reads other packages' tables, but changes none of
 * those, and never reads memory text, metadata or custom ids.
 *
 * <p>Sizes, writers, the backlog and receipts come from the ledger and the outbox, and are exact. Calls, latency and
 * tags in use are counted in each replica's memory and written every five seconds, so a crash loses the last few. The
 * audit log is the record.
 */
@NullMarked
package dev.memgate.report;

import org.jspecify.annotations.NullMarked;
