package dev.memgate.database;

import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;

/** The migrated database without the pool and its {@link ConnectionCheck}, for the work that decides on that check. */
public record UnpooledDatabase(DatabaseClient database, TransactionalOperator transactions) {}
