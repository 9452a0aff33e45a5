package dev.memgate.backup;

import dev.memgate.database.DatabaseAddress;
import dev.memgate.database.Migrations;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.postgresql.copy.CopyIn;

/**
 * Builds the backup's schema and fills it, in one transaction. Flyway commits each migration, so their scripts are run
 * here, and its history comes back with the other rows. It needs no more rights than the gateway does.
 */
@RequiredArgsConstructor
final class BackupRestorer {

    private final BackupConnection sql;
    private final SchemaCatalogue catalogue;
    private final BackupReader backup;

    /** @param skipped tables that shared the gateway's schema, and that none of its migrations makes */
    record Result(long rows, List<String> skipped) {}

    static Result run(BackupReader backup, DatabaseAddress address) throws SQLException, IOException, BackupRefusal {
        try (BackupConnection sql = BackupConnection.connect(address)) {
            return new BackupRestorer(sql, new SchemaCatalogue(sql), backup).into(address);
        }
    }

    private Result into(DatabaseAddress address) throws SQLException, IOException, BackupRefusal {
        if (!sql.texts("SHOW server_encoding").equals(List.of("UTF8"))) {
            throw new BackupRefusal("The database's encoding must be UTF8.");
        }
        requireEmpty();
        sql.commit();
        Map<String, Migrations.Script> scripts = Migrations.prepare(address);
        // A gateway that starts meanwhile waits here, and one that was quicker fails the second check.
        sql.run("LOCK TABLE " + Migrations.HISTORY);
        requireEmpty();

        migrate(scripts);
        List<String> made = catalogue.allNames();
        List<SchemaCatalogue.ForeignKey> keys = catalogue.foreignKeys();
        for (SchemaCatalogue.ForeignKey key : keys) {
            sql.run(key.drop());
        }
        // Rows that a migration inserts are in the backup too.
        sql.run("TRUNCATE " + BackupConnection.quote(catalogue.tableNames()));
        Result result = fill(made);
        backup.requireEnd();
        for (SchemaCatalogue.ForeignKey key : keys) {
            sql.run(key.add());
        }
        advanceSequences(made);
        doubtUnsentWrites();
        sql.commit();
        return result;
    }

    /** An attempt that failed leaves an empty history and nothing else. */
    private void requireEmpty() throws SQLException, BackupRefusal {
        if (!catalogue.tableNames().stream().allMatch(Migrations.HISTORY::equals)) {
            throw new BackupRefusal("The database is not empty. Restore into a new MEMGATE_HOME or a new database,"
                    + " before any gateway has started on it.");
        }
    }

    private void migrate(Map<String, Migrations.Script> scripts) throws SQLException, IOException, BackupRefusal {
        for (BackupManifest.Migration migration : backup.manifest().migrations()) {
            Migrations.Script script = scripts.get(migration.version());
            if (script == null) {
                throw BackupReader.newerRelease("schema version " + migration.version());
            }
            if (script.checksum() != migration.checksum()) {
                throw new BackupRefusal(
                        "The backup is from a build of Memgate whose migration %s differs from this one's."
                                .formatted(migration.version()));
            }
            sql.run(script.text());
        }
    }

    private Result fill(List<String> made) throws SQLException, BackupRefusal {
        long rows = 0;
        var skipped = new ArrayList<String>();
        for (BackupManifest.Table table : backup.manifest().tables()) {
            BackupManifest.Partition partition = table.partition();
            if (made.contains(partition == null ? table.name() : partition.parent())) {
                rows += load(table);
            } else {
                skipped.add(table.name());
                while (backup.row() != null) {
                    // The next table's rows lie behind these.
                }
            }
        }
        return new Result(rows, skipped);
    }

    private long load(BackupManifest.Table table) throws SQLException, BackupRefusal {
        String name = BackupConnection.quote(table.name());
        BackupManifest.Partition partition = table.partition();
        if (partition != null) {
            sql.run("CREATE TABLE IF NOT EXISTS %s PARTITION OF %s %s"
                    .formatted(name, BackupConnection.quote(partition.parent()), partition.bound()));
        }
        // What a trigger once did to these rows is in the backup already.
        sql.run("ALTER TABLE %s DISABLE TRIGGER USER".formatted(name));
        CopyIn copy =
                sql.copies().copyIn("COPY %s (%s) FROM STDIN".formatted(name, BackupConnection.quote(table.columns())));
        for (byte[] row = backup.row(); row != null; row = backup.row()) {
            copy.writeToCopy(row, 0, row.length);
        }
        long rows = copy.endCopy();
        sql.run("ALTER TABLE %1$s ENABLE TRIGGER USER; ANALYZE %1$s".formatted(name));
        return rows;
    }

    /** Marks queued writes as sent, since they may have been delivered after the backup was made. Then a file is not
     * uploaded twice, and a delete reaches the store. */
    private void doubtUnsentWrites() throws SQLException {
        sql.run("UPDATE outbox SET sent_at = now() WHERE sent_at IS NULL AND operation IN ('ADD', 'UPLOAD')");
    }

    private void advanceSequences(List<String> made) throws SQLException {
        for (Map.Entry<String, Long> sequence : backup.manifest().sequences().entrySet()) {
            if (made.contains(sequence.getKey())) {
                sql.run("SELECT setval('%s', %s)"
                        .formatted(BackupConnection.quote(sequence.getKey()).replace("'", "''"), sequence.getValue()));
            }
        }
    }
}
