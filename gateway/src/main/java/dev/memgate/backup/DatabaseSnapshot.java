package dev.memgate.backup;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PSQLState;

/** The database at one moment. It blocks no read or write, only changes to the tables themselves. */
final class DatabaseSnapshot {

    private static final String SECRET_TABLE = "secret_fingerprint";
    private static final int ATTEMPTS = 3;

    private final BackupConnection sql;
    private final BackupManifest manifest;
    private final String secretFingerprint;

    interface Rows {
        void accept(byte[] row) throws IOException;
    }

    private DatabaseSnapshot(BackupConnection sql) throws SQLException, BackupRefusal {
        this.sql = sql;
        sql.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        var catalogue = new SchemaCatalogue(sql);
        List<BackupManifest.Table> tables = catalogue.tables();
        List<String> fingerprints =
                tables.stream().anyMatch(table -> table.name().equals(SECRET_TABLE))
                        ? sql.texts("SELECT fingerprint FROM " + SECRET_TABLE)
                        : List.of();
        if (fingerprints.isEmpty()) {
            throw new BackupRefusal("No gateway has used this database, so it holds nothing to back up.");
        }
        this.secretFingerprint = fingerprints.get(0);
        // Partitions without their parents, so that the audit log can open a new one meanwhile.
        sql.run(tables.stream()
                .map(table -> BackupConnection.quote(table.name()))
                .collect(joining(", ", "LOCK TABLE ", " IN ACCESS SHARE MODE")));
        OffsetDateTime now = sql.list("SELECT now()", row -> row.getObject(1, OffsetDateTime.class))
                .get(0);
        this.manifest = new BackupManifest(now.toInstant(), catalogue.migrations(), tables, catalogue.sequences());
    }

    /** It lasts until the connection is closed. */
    static DatabaseSnapshot take(BackupConnection sql) throws SQLException, BackupRefusal {
        for (int attempt = 1; ; attempt++) {
            try {
                return new DatabaseSnapshot(sql);
            } catch (SQLException e) {
                // Retention may drop a partition between the listing and the lock.
                if (attempt == ATTEMPTS || !PSQLState.UNDEFINED_TABLE.getState().equals(e.getSQLState())) {
                    throw e;
                }
                sql.rollBack();
            }
        }
    }

    BackupManifest manifest() {
        return manifest;
    }

    String secretFingerprint() {
        return secretFingerprint;
    }

    /** Hands over each row in COPY's text format, which is the same in every version of PostgreSQL, and counts them. */
    long copy(BackupManifest.Table table, Rows rows) throws SQLException, IOException {
        CopyOut copy = sql.copies()
                .copyOut("COPY %s (%s) TO STDOUT"
                        .formatted(BackupConnection.quote(table.name()), BackupConnection.quote(table.columns())));
        for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
            rows.accept(row);
        }
        return copy.getHandledRowCount();
    }
}
