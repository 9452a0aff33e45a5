package dev.memgate.database;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.DataHome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How to reach the database.
 *
 * @param url an external PostgreSQL, as {@code postgresql://user:password@host:port/database}, optionally with
 *     {@code ?sslmode=…&sslrootcert=FILE}. Write {@code %} in a password as {@code %25}. Without it the embedded
 *     database runs
 * @param connections the size of the connection pool, from 2 to 500. The gateway opens three more
 * @param timeout how long the database may stay silent, or a call may wait for a connection, before a 503. It can be
 *     from {@code 100ms} to {@code 60s}
 */
@ConfigurationProperties("memgate.database")
public record DatabaseSettings(
        @Nullable String url,
        @DefaultValue("16") int connections,
        @DefaultValue("2s") Duration timeout) {

    public DatabaseSettings {
        if (url != null) {
            DatabaseAddress.parse(url);
        }
        BadSetting.unless(
                connections >= 2 && connections <= 500, "MEMGATE_DATABASE_CONNECTIONS", "must be from 2 to 500");
        BadSetting.unless(
                timeout.compareTo(Duration.ofMillis(100)) >= 0 && timeout.compareTo(Duration.ofMinutes(1)) <= 0,
                "MEMGATE_DATABASE_TIMEOUT",
                "must be from 100ms to 60s, with its unit");
    }

    /** The setting to blame when the database cannot be used. */
    public String variable() {
        return url == null ? DataHome.VARIABLE : DatabaseAddress.VARIABLE;
    }

    /** Beyond the pool: the heartbeat, leadership, the change feed, migrations, a command, and PostgreSQL's own reserve. */
    int serverConnections() {
        return connections + 30;
    }

    @Override
    public String toString() {
        return "DatabaseSettings";
    }
}
