package dev.memgate.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.memgate.input.Json;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.GivenSecrets;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a backup once, from start to end. All that it hands out has been authenticated. */
final class BackupReader {

    private static final Pattern HEADER = Pattern.compile(BackupFormat.MAGIC + " (\\d{1,9}) (.*)\n");
    private static final int MAX_HEADER_BYTES = 1024;

    private final InputStream decrypted;
    private final DataInputStream frames;
    private final BackupManifest manifest;

    private BackupReader(InputStream decrypted) throws IOException, BackupRefusal {
        this.decrypted = decrypted;
        this.frames = new DataInputStream(new BufferedInputStream(
                new GZIPInputStream(decrypted, BackupFormat.BUFFER_BYTES), BackupFormat.BUFFER_BYTES));
        this.manifest = Json.MAPPER.readValue(frame(frames), BackupManifest.class);
    }

    static BackupReader open(InputStream file, GivenSecrets secrets)
            throws IOException, GeneralSecurityException, BackupRefusal {
        byte[] header = firstLine(file);
        String line = new String(header, US_ASCII);
        Matcher fields = HEADER.matcher(line);
        if (!fields.matches()) {
            throw line.startsWith(BackupFormat.MAGIC)
                    ? damaged()
                    : new BackupRefusal("The file is not a Memgate backup.");
        }
        if (Integer.parseInt(fields.group(1)) > BackupFormat.VERSION) {
            throw newerRelease("format " + fields.group(1));
        }
        GatewaySecret secret =
                secrets.withFingerprint(fields.group(2)).orElseThrow(() -> secrets.notThoseOf("this backup"));
        try {
            return new BackupReader(BackupFormat.cipher(secret).newDecryptingStream(file, header));
        } catch (IOException e) {
            throw damaged();
        }
    }

    static BackupRefusal newerRelease(String feature) {
        return new BackupRefusal(
                "The backup has %s, so it is from a newer release of Memgate. Restore it with that one."
                        .formatted(feature));
    }

    BackupManifest manifest() {
        return manifest;
    }

    /** The next row of the present table. Null ends that table and begins the next. */
    byte @Nullable [] row() throws BackupRefusal {
        byte[] row = frame(frames);
        return row.length == 0 ? null : row;
    }

    /** Only the file's very end shows that nothing was cut off or added. */
    void requireEnd() throws BackupRefusal {
        try {
            if (frames.read() != -1 || decrypted.read() != -1) {
                throw damaged();
            }
        } catch (IOException e) {
            throw damaged();
        }
    }

    private static byte[] frame(DataInputStream frames) throws BackupRefusal {
        try {
            byte[] bytes = new byte[frames.readInt()];
            frames.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw damaged();
        }
    }

    private static byte[] firstLine(InputStream file) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = file.read(); next != -1; next = file.read()) {
            line.write(next);
            if (next == '\n' || line.size() == MAX_HEADER_BYTES) {
                break;
            }
        }
        return line.toByteArray();
    }

    private static BackupRefusal damaged() {
        return new BackupRefusal("The backup is damaged: it was cut off or altered, or cannot be read to its end.");
    }
}
