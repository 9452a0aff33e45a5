package dev.memgate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each table is written by one top-level package. Any package may read it. */
class TableOwnershipTest {

    /** A restore fills every table, whoever owns it. */
    private static final String RESTORE = "backup/BackupRestorer.java";

    /** What an earlier release sealed, under the names that it was created with. */
    private static final Set<String> ONLY_READ = Set.of("audit_event", "audit_receipt");

    private static final Path SOURCES = Path.of("src/main/java/dev/memgate");
    private static final Path MIGRATIONS = Path.of("src/main/resources/db/migration");

    private static final Pattern TABLE = Pattern.compile("(?i)\\bCREATE (?:UNLOGGED )?TABLE (\\w+)");

    /** Comments and characters are matched too, so that a quotation mark in one starts no string. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)\"{3}.*?\"{3}|\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])++'|//[^\\n]*|/\\*.*?\\*/");

    /** The group is what stands in the table's place. In lower case, only a following SET tells an update from prose. */
    private static final Pattern WRITE = Pattern.compile(
            "\\b(?:(?i:(?:INSERT|MERGE)\\s+INTO|DELETE\\s+FROM|update(?=\\s+\\S+\\s+set\\b))|TRUNCATE|(?<!(?i:FOR|KEY|DO)\\s)UPDATE)\\b\\s*([\\w%$]*)");

    @Test
    void eachTableIsWrittenByOnePackage() throws IOException {
        Set<String> tables = new TreeSet<>();
        for (Path migration : files(MIGRATIONS)) {
            TABLE.matcher(Files.readString(migration)).results().forEach(found -> tables.add(found.group(1)));
        }
        tables.removeAll(ONLY_READ);
        Map<String, Set<String>> writers = new TreeMap<>();
        for (Path source : files(SOURCES)) {
            if (source.endsWith(RESTORE)) {
                continue;
            }
            for (String table : tablesWrittenBy(Files.readString(source))) {
                assertThat(table)
                        .as("A statement in %s must spell out its table", source)
                        .isIn(tables);
                writers.computeIfAbsent(table, first -> new TreeSet<>())
                        .add(SOURCES.relativize(source).getName(0).toString());
            }
        }

        assertThat(writers.keySet()).as("Every table has a writer").isEqualTo(tables);
        assertThat(writers)
                .allSatisfy((table, packages) ->
                        assertThat(packages).as("The writers of %s", table).hasSize(1));
    }

    @Test
    void aTableThatIsNotSpeltOutIsNeverOverlooked() {
        assertThat(tablesWrittenBy("""
                // DELETE FROM "comment"
                sql("SELECT 1 FROM pool FOR UPDATE SKIP LOCKED");
                sql("INSERT INTO team VALUES (1) ON CONFLICT (id) DO UPDATE SET id = 1");
                sql("update side set id = 1");
                sql("DELETE FROM " + table);
                sql("UPDATE %s SET id = 1".formatted(table));
                """)).containsExactly("team", "side", "", "%s");
    }

    private static List<String> tablesWrittenBy(String source) {
        return TOKEN.matcher(source)
                .results()
                .map(token -> token.group())
                .filter(token -> token.startsWith("\""))
                .flatMap(text -> WRITE.matcher(text).results())
                .map(write -> write.group(1))
                .toList();
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> found = Files.walk(root)) {
            return found.filter(Files::isRegularFile).toList();
        }
    }
}
