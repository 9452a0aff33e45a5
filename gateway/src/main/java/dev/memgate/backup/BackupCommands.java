package dev.memgate.backup;

import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.command.CommandContext;
import dev.memgate.command.JarCommand;
import dev.memgate.database.DatabaseSettings;
import dev.memgate.database.Migrations;
import dev.memgate.database.PostgresServer;
import dev.memgate.http.FailureReports;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.GivenSecrets;
import dev.memgate.settings.BadSetting;
import dev.memgate.settings.DataHome;
import dev.memgate.settings.StartFailures;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;

/** {@code backup FILE} and {@code restore FILE}, for the database that these variables would give a gateway. */
public record BackupCommands(Map<String, String> variables) {

    private static final String UNRECORDED = "The audit log has no event for this. ";

    private interface Work {
        void run(Path file, BeanFactory settings, PrintStream out, PrintStream err)
                throws IOException, SQLException, GeneralSecurityException, BackupRefusal;
    }

    public JarCommand backup() {
        return command(
                "backup FILE",
                "Writes the whole database to an encrypted file. The gateway may be running.",
                "No backup was made.",
                this::backUp);
    }

    public JarCommand restore() {
        return command(
                "restore FILE",
                "Fills an empty install from a backup. It needs the secret that the backup was made with.",
                "Nothing was restored.",
                this::restoreFrom);
    }

    @Override
    public String toString() {
        return "BackupCommands";
    }

    private void backUp(Path file, BeanFactory settings, PrintStream out, PrintStream err)
            throws IOException, SQLException, GeneralSecurityException, BackupRefusal {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new BackupRefusal(file + " exists already. Name a new file.");
        }
        GivenSecrets secrets = settings.getBean(GivenSecrets.class);
        try (PostgresServer postgres =
                PostgresServer.visit(settings.getBean(DatabaseSettings.class), settings.getBean(DataHome.class))) {
            BackupManifest manifest;
            try (BackupConnection sql = BackupConnection.connect(postgres.address())) {
                DatabaseSnapshot snapshot = DatabaseSnapshot.take(sql);
                GatewaySecret secret = secrets.withFingerprint(snapshot.secretFingerprint())
                        .orElseThrow(() -> secrets.notThoseOf("this database"));
                long rows = BackupWriter.write(snapshot, secret, file);
                manifest = snapshot.manifest();
                out.printf("Backed up %d rows as of %s to %s.%n", rows, manifest.time(), file);
                out.println("Only the gateway's present secret opens it. Keep a copy of that in another place.");
            }
            // Recording would migrate, which a backup before an upgrade must not do.
            if (Migrations.isCurrent(postgres.address())) {
                record("backup.create", manifest, err);
            } else {
                err.println(UNRECORDED + "The database is of another release.");
            }
        }
    }

    private void restoreFrom(Path file, BeanFactory settings, PrintStream out, PrintStream err)
            throws IOException, SQLException, GeneralSecurityException, BackupRefusal {
        if (!Files.exists(file)) {
            throw new BackupRefusal("There is no file " + file + ".");
        }
        // Unlike a channel's stream, this one also reads a pipe.
        try (InputStream bytes = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            BackupReader backup = BackupReader.open(bytes, settings.getBean(GivenSecrets.class));
            try (PostgresServer postgres =
                    PostgresServer.start(settings.getBean(DatabaseSettings.class), settings.getBean(DataHome.class))) {
                BackupRestorer.Result result = BackupRestorer.run(backup, postgres.address());
                out.printf(
                        "Restored %d rows as of %s.%n",
                        result.rows(), backup.manifest().time());
                out.println("Revocations, suspensions, quarantines and deletes since then are undone: repeat them.");
                if (!result.skipped().isEmpty()) {
                    err.println("Left out, as Memgate did not make them: " + String.join(", ", result.skipped()));
                }
                record("backup.restore", backup.manifest(), err);
            }
        }
    }

    /** Migrates, and records the event. The work itself is done by now, so a failure here does not fail the command. */
    private void record(String action, BackupManifest manifest, PrintStream err) {
        var event = AuditEvent.ofGateway(
                action, AuditEvent.OK, Map.of("snapshot", manifest.time().toString()));
        try (var context = CommandContext.open(variables, AuditLog.class, SimpleMeterRegistry.class)) {
            context.getBean(AuditLog.class).record(event).block();
        } catch (RuntimeException failure) {
            err.println(UNRECORDED + StartFailures.explain(failure).orElseGet(() -> FailureReports.describe(failure)));
        }
    }

    private JarCommand command(String usage, String summary, String failed, Work work) {
        return new JarCommand(usage, summary, (arguments, out, err) -> {
            if (arguments.size() != 1
                    || arguments.get(0).isBlank()
                    || arguments.get(0).startsWith("-")) {
                err.printf("Usage: java -jar memgate.jar %s%n%s%n", usage, summary);
                return 2;
            }
            try (var settings = CommandContext.openSettings(variables)) {
                work.run(Path.of(arguments.get(0)).toAbsolutePath(), settings, out, err);
                return 0;
            } catch (BackupRefusal | BadSetting e) {
                err.println(failed + " " + e.getMessage());
            } catch (IOException | InvalidPathException e) {
                err.printf("%s Cannot use %s: %s.%n", failed, arguments.get(0), reason(e));
            } catch (SQLException e) {
                err.println(failed + " The database failed: " + reason(e));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java runtime has AES-GCM", e);
            }
            return 1;
        });
    }

    private static String reason(Exception failure) {
        if (failure instanceof NoSuchFileException) {
            return "there is no such directory";
        }
        if (failure instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).matches("2[23]...")) {
            // The messages for bad data and broken constraints can quote a value.
            return "SQLSTATE " + sql.getSQLState();
        }
        return failure instanceof AccessDeniedException ? "permission denied" : String.valueOf(failure.getMessage());
    }
}
