package dev.memgate.backup;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a backup holds. Its JSON is part of the stored format, so no component can be renamed.
 *
 * @param migrations those that made the schema, in the order in which they ran
 * @param tables in the order in which their rows follow
 * @param sequences the last value of each that has been used
 */
record BackupManifest(Instant time, List<Migration> migrations, List<Table> tables, Map<String, Long> sequences) {

    record Migration(String version, int checksum) {}

    /** Partitions are made at run time, so a backup says how. */
    record Partition(String parent, String bound) {}

    record Table(
            String name, List<String> columns, @Nullable Partition partition) {}
}
