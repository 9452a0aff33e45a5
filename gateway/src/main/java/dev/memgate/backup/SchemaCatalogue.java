package dev.memgate.backup;

import static java.util.stream.Collectors.toMap;

import dev.memgate.database.Migrations;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What the gateway's schema holds, as PostgreSQL itself lists it, so that no table can be forgotten. */
record SchemaCatalogue(BackupConnection sql) {

    private static final String IN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

    /** With the statements that take it away and put it back. */
    record ForeignKey(String drop, String add) {}

    /** Those that hold rows: partitions, but not their parents, and none that belongs to an extension. */
    List<BackupManifest.Table> tables() throws SQLException {
        return sql.list(
                """
                SELECT c.relname, parent.relname AS parent, pg_get_expr(c.relpartbound, c.oid) AS bound,
                       ARRAY(SELECT attname::text FROM pg_attribute
                             WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                             ORDER BY attnum) AS columns
                FROM pg_class c
                LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
                LEFT JOIN pg_class parent ON parent.oid = i.inhparent
                WHERE c.relkind = 'r' AND c.relnamespace = %s AND NOT EXISTS (
                    SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
                ORDER BY c.relname""".formatted(IN_SCHEMA),
                row -> new BackupManifest.Table(
                        row.getString("relname"),
                        List.of((String[]) row.getArray("columns").getArray()),
                        row.getString("parent") == null
                                ? null
                                : new BackupManifest.Partition(row.getString("parent"), row.getString("bound"))));
    }

    List<String> tableNames() throws SQLException {
        return tables().stream().map(BackupManifest.Table::name).toList();
    }

    /** Of tables, partitioned tables and sequences. */
    List<String> allNames() throws SQLException {
        return sql.texts(
                "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'S') AND relnamespace = " + IN_SCHEMA);
    }

    /** Sequences ignore snapshots, so these are at or past every value in one that was taken earlier. */
    Map<String, Long> sequences() throws SQLException {
        String used =
                "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL";
        var values = sql.list(used, row -> Map.entry(row.getString(1), row.getLong(2)));
        return values.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    List<BackupManifest.Migration> migrations() throws SQLException {
        return sql.list(
                "SELECT version, checksum FROM %s WHERE type = 'SQL' AND success ORDER BY installed_rank"
                        .formatted(Migrations.HISTORY),
                row -> new BackupManifest.Migration(row.getString(1), row.getInt(2)));
    }

    List<ForeignKey> foreignKeys() throws SQLException {
        return sql.list("""
                SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
                       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
                FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND connamespace =\s""" + IN_SCHEMA, row -> new ForeignKey(row.getString(1), row.getString(2)));
    }
}
