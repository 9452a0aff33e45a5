package dev.memgate.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.memgate.settings.BadSetting;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.springframework.core.io.ClassPathResource;

/** Brings the schema up to date. */
public final class Migrations {

    /** The table in which Flyway lists the migrations that have run. */
    public static final String HISTORY = "flyway_schema_history";

    /** One of this release's migrations. */
    public record Script(String file, int checksum) {

        public String text() throws IOException {
            return new ClassPathResource("db/migration/" + file, Migrations.class.getClassLoader())
                    .getContentAsString(UTF_8);
        }
    }

    private Migrations() {}

    /** @param variable the setting to blame if the database cannot be used */
    static void apply(DatabaseAddress address, String variable) {
        try {
            BadSetting.unless(isUtf8(address.dataSource()), variable, "must name a database whose encoding is UTF8");
            flyway(address).load().migrate();
        } catch (SQLException | FlywayException e) {
            throw unusable(address, variable, e);
        }
    }

    static BadSetting unusable(DatabaseAddress address, String variable, Exception failure) {
        return new BadSetting(
                variable, "names a database that cannot be used (%s): %s".formatted(address, oneLine(failure)));
    }

    /** Makes an empty history, and gives this release's migrations by version, for a caller that runs them itself. */
    public static Map<String, Script> prepare(DatabaseAddress address) throws SQLException {
        try {
            // The question mark lets Flyway aim at a version that does not exist.
            Flyway flyway = flyway(address).target("0?").load();
            flyway.migrate();
            return Arrays.stream(flyway.info().all())
                    .collect(toMap(
                            info -> info.getVersion().getVersion(),
                            info -> new Script(info.getScript(), info.getChecksum())));
        } catch (FlywayException e) {
            throw new SQLException(oneLine(e), e);
        }
    }

    /** Whether the schema is known to be this very release's. */
    public static boolean isCurrent(DatabaseAddress address) {
        try {
            return Arrays.stream(flyway(address).load().info().all())
                    .allMatch(info ->
                            info.getState().isApplied() && info.getState().isResolved());
        } catch (FlywayException e) {
            return false;
        }
    }

    private static FluentConfiguration flyway(DatabaseAddress address) {
        return Flyway.configure(Migrations.class.getClassLoader())
                .dataSource(address.dataSource())
                .table(HISTORY);
    }

    private static String oneLine(Exception failure) {
        return String.valueOf(failure.getMessage()).strip().replaceAll("[\\s-]{2,}|\\n", " ");
    }

    private static boolean isUtf8(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet encoding = statement.executeQuery("show server_encoding")) {
            return encoding.next() && encoding.getString(1).equals("UTF8");
        }
    }
}
