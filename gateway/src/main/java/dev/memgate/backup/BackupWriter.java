package dev.memgate.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.memgate.input.Json;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.settings.DataHome;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Writes a backup under a temporary name, which it leaves only once it is whole and on disk. */
final class BackupWriter {

    private BackupWriter() {}

    /** Gives the number of rows. */
    static long write(DatabaseSnapshot snapshot, GatewaySecret secret, Path file)
            throws IOException, SQLException, GeneralSecurityException {
        Path directory = requireNonNull(file.getParent());
        // A temporary file is born readable by its owner alone.
        Path draft = Files.createTempFile(directory, ".memgate-backup", ".partial");
        draft.toFile().deleteOnExit();
        try {
            long rows;
            try (OutputStream bytes = Files.newOutputStream(draft, WRITE)) {
                rows = write(snapshot, secret, bytes);
            }
            try (FileChannel written = FileChannel.open(draft, WRITE)) {
                written.force(true);
            }
            Files.move(draft, file);
            DataHome.sync(directory);
            return rows;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static long write(DatabaseSnapshot snapshot, GatewaySecret secret, OutputStream file)
            throws IOException, SQLException, GeneralSecurityException {
        byte[] header = BackupFormat.header(secret).getBytes(US_ASCII);
        file.write(header);
        OutputStream encrypted = BackupFormat.cipher(secret).newEncryptingStream(file, header);
        var out = new DataOutputStream(new BufferedOutputStream(new QuickGzip(encrypted), BackupFormat.BUFFER_BYTES));
        frame(out, Json.MAPPER.writeValueAsBytes(snapshot.manifest()));
        long rows = 0;
        for (BackupManifest.Table table : snapshot.manifest().tables()) {
            rows += snapshot.copy(table, row -> frame(out, row));
            out.writeInt(0);
        }
        // Only on success, since closing is what marks the stream as complete.
        out.close();
        return rows;
    }

    private static void frame(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** Compresses at the fastest level, since the snapshot holds back vacuuming until the backup ends. */
    private static final class QuickGzip extends GZIPOutputStream {

        QuickGzip(OutputStream out) throws IOException {
            super(out, BackupFormat.BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
