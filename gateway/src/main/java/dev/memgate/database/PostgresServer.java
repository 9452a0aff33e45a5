package dev.memgate.database;

import dev.memgate.settings.DataHome;

/** A database server that is up for as long as this is open. */
public interface PostgresServer extends AutoCloseable {

    /** A server that somebody else runs. */
    static PostgresServer at(DatabaseAddress address) {
        return () -> address;
    }

    /** The external server, or else the embedded one, which is made if need be and must not be in use. */
    static PostgresServer start(DatabaseSettings settings, DataHome home) {
        return settings.url() == null
                ? EmbeddedPostgres.start(home, settings.serverConnections())
                : at(DatabaseAddress.parse(settings.url()));
    }

    /** The external server, or else the embedded one, which must exist and is shared with a running gateway. */
    static PostgresServer visit(DatabaseSettings settings, DataHome home) {
        return settings.url() == null
                ? EmbeddedPostgres.visit(home, settings.serverConnections())
                : at(DatabaseAddress.parse(settings.url()));
    }

    DatabaseAddress address();

    /** Known only of the embedded server, which may be unable to start or say so itself. */
    default boolean isDiskFull() {
        return false;
    }

    @Override
    default void close() {}
}
