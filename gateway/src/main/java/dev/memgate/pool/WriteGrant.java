package dev.memgate.pool;

/** The right to change something on one side. Only the access package makes one, and the outbox accepts nothing else. */
public record WriteGrant(PoolSide side) {}
