package dev.memgate.access;

import dev.memgate.ledger.WithheldText;
import dev.memgate.pool.PoolSide;

/** A side that this call may read, the tag by which it came there, and what must be left out of it right now. */
public record ReadGrant(PoolSide side, String tag, WithheldText hidden) {}
