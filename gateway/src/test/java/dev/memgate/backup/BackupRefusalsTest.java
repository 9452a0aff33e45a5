package dev.memgate.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.database.Migrations;
import dev.memgate.secret.GatewaySecret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands refuse, and that they then leave nothing behind. The source is an install of an older release. */
class BackupRefusalsTest {

    private static final int OLDER_VERSION = 9;
    private static final int SEGMENT = 1 << 20;

    @TempDir
    static Path shared;

    private static OwnedDatabase older;
    private static OwnedDatabase empty;
    private static Install source;
    private static Install target;
    private static Path good;

    @TempDir
    Path directory;

    @BeforeAll
    static void backUpAnOlderInstall() {
        older = new OwnedDatabase();
        empty = new OwnedDatabase();
        Flyway.configure()
                .dataSource(older.address().dataSource())
                .target(Integer.toString(OLDER_VERSION))
                .load()
                .migrate();
        older.sql("INSERT INTO secret_fingerprint VALUES (true, ?)", new GatewaySecret(Install.SECRET).fingerprint());
        // Random, so that it fills several of the cipher's segments and most rows are in before damage shows.
        older.sql("""
                INSERT INTO team (name) VALUES ('widgets');
                INSERT INTO outbox (team_id, side_id, operation, target, created_at, due_at)
                    SELECT id, 1, 'UPLOAD', 'part', now(), now() FROM team;
                INSERT INTO team_policy SELECT id, jsonb_build_object('filler',
                    (SELECT string_agg(gen_random_uuid()::text, '') FROM generate_series(1, 120000))), 1 FROM team""");
        source = Install.of(older.url(), shared);
        target = Install.of(empty.url(), shared);
        good = shared.resolve("good");
        source.backup(good).succeeds();
    }

    @AfterAll
    static void drop() {
        older.close();
        empty.close();
    }

    @Test
    void anOlderSchemaIsLeftAloneByBackupAndMigratedByRestore() throws IOException {
        assertThat(older.sql("SELECT version FROM " + Migrations.HISTORY)).hasSize(OLDER_VERSION);
        try (var database = new OwnedDatabase()) {
            Install install = Install.of(database.url(), directory);
            install.restore(write(Arrays.copyOf(Files.readAllBytes(good), 2 * SEGMENT)))
                    .fails("cut off");

            install.restore(good).succeeds();

            assertThat(Migrations.isCurrent(database.address())).isTrue();
            assertThat(database.sql("TABLE team")).hasSize(1).isEqualTo(older.sql("TABLE team"));
            assertThat(database.sql("SELECT id FROM outbox WHERE sent_at IS NOT NULL"))
                    .as("the queued upload, which may have left since the snapshot")
                    .hasSize(1);
        }
    }

    @Test
    void aFileThatIsCutOffOrAlteredRestoresNothing() throws IOException {
        byte[] whole = Files.readAllBytes(good);
        int header = new String(whole, ISO_8859_1).indexOf('\n') + 1;
        assertThat(whole.length).isGreaterThan(header + 2 * SEGMENT);

        for (int length : List.of(header - 9, header, header + 2 * SEGMENT, whole.length - 1, whole.length + 1)) {
            refuses(write(Arrays.copyOf(whole, length)), "cut off or altered");
        }
        for (int position : List.of(header + 3, whole.length - 1)) {
            byte[] altered = whole.clone();
            altered[position] ^= 1;
            refuses(write(altered), "cut off or altered");
        }
    }

    @Test
    void whatIsNoBackupIsNamedAsSuch() throws IOException {
        refuses(write(new byte[0]), "not a Memgate backup");
        refuses(write("{\"type\":\"header\"}\n".getBytes(ISO_8859_1)), "not a Memgate backup");
        refuses(directory.resolve("missing"), "There is no file");
        assertThat(Install.run(new BackupCommands(Map.of()).restore()).status()).isEqualTo(2);
    }

    @Test
    void bothCommandsNeedTheRightSecret() {
        String wrong = "x".repeat(32);
        Install embedded = Install.of("", directory.resolve("home"));

        embedded.with("MEMGATE_SECRET", wrong).restore(good).fails("is not the secret that this backup was written");
        embedded.with("MEMGATE_SECRET", "").restore(good).fails("MEMGATE_SECRET must be set");
        source.with("MEMGATE_SECRET", wrong).backup(directory.resolve("new")).fails("is not the secret");

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aBackupFromANewerReleaseIsRefused() throws IOException {
        refuses(write("memgate-backup 2 anything\n".getBytes(ISO_8859_1)), "format 2", "newer release");

        Path newer = directory.resolve("newer");
        older.sql("INSERT INTO %s VALUES (99, '999', 'later', 'SQL', 'V999__later.sql', 1, 'me', now(), 1, true)"
                .formatted(Migrations.HISTORY));
        try {
            source.backup(newer).succeeds();
        } finally {
            older.sql("DELETE FROM %s WHERE version = '999'".formatted(Migrations.HISTORY));
        }
        refuses(newer, "schema version 999", "newer release");
    }

    @Test
    void anInstallWithDataIsNeverOverwritten() {
        List<Map<String, Object>> teams = older.sql("TABLE team");

        source.restore(good).fails("Nothing was restored", "not empty");

        assertThat(older.sql("TABLE team")).isEqualTo(teams);
    }

    @Test
    void aBackupThatFailsLeavesNoFileAndReplacesNone() throws IOException {
        Path file = directory.resolve("new");
        older.sql("ALTER TABLE token ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
        try {
            source.backup(file).fails("No backup was made", "row-level security");
        } finally {
            older.sql("ALTER TABLE token DISABLE ROW LEVEL SECURITY");
        }
        target.backup(file).fails("nothing to back up");
        source.backup(directory.resolve("missing/new")).fails("no such directory");
        assertThat(directory).isEmptyDirectory();

        source.backup(Files.writeString(file, "precious")).fails("exists already");
        assertThat(file).hasContent("precious");
    }

    private void refuses(Path file, String... words) {
        target.restore(file).fails(words);
        assertThat(empty.sql(
                        "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> ?",
                        Migrations.HISTORY))
                .isEmpty();
    }

    private Path write(byte[] content) throws IOException {
        return Files.write(directory.resolve("given"), content);
    }
}
