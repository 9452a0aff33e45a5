package dev.memgate.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** The data directory. It is made on first use, so a gateway with an external database and a given secret needs none. */
@Component
public final class DataHome {

    public static final String VARIABLE = "MEMGATE_HOME";

    private final Path path;

    @Autowired
    DataHome(HomeSettings settings) {
        this(Path.of(settings.home()));
    }

    public DataHome(Path path) {
        this.path = path.toAbsolutePath().normalize();
    }

    /** A place in the home, which need not exist. */
    public Path resolve(String name) {
        return path.resolve(name);
    }

    /** Makes a directory in the home that only its owner can enter, and gives its real path. */
    public Path directory(String name) {
        try {
            if (!Files.isDirectory(path)) {
                restrict(Files.createDirectories(path));
            }
            return restrict(Files.createDirectories(resolve(name))).toRealPath();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    public Optional<String> read(String name) {
        try {
            Path file = resolve(name);
            return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** The file's text, which is 256 random bits written durably, for the owner alone, if there was no file. */
    public String readOrGenerate(String name) {
        return read(name).orElseGet(() -> {
            byte[] random = new byte[32];
            new SecureRandom().nextBytes(random);
            String text = HexFormat.of().formatHex(random);
            try {
                write(resolve(name), text);
            } catch (IOException e) {
                throw unusable(e);
            }
            return text;
        });
    }

    public BadSetting unusable(IOException failure) {
        String detail =
                failure instanceof FileSystemException ? failure.getClass().getSimpleName() + ": " : "";
        return new BadSetting(
                VARIABLE,
                "must be a directory that this user can write to, and %s is not (%s%s)"
                        .formatted(path, detail, failure.getMessage()));
    }

    /** Makes a rename in the directory survive a power cut. Windows cannot open a directory, and journals renames. */
    public static void sync(Path directory) throws IOException {
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }

    private void write(Path file, String text) throws IOException {
        if (!Files.isDirectory(path)) {
            restrict(Files.createDirectories(path));
        }
        Path parent = requireNonNull(file.getParent());
        // A temporary file is born readable by its owner alone.
        Path draft = Files.createTempFile(parent, ".draft", null);
        try (FileChannel channel = FileChannel.open(draft, WRITE)) {
            channel.write(UTF_8.encode(text + "\n"));
            channel.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(parent);
    }

    private static Path restrict(Path directory) throws IOException {
        return isPosix(directory)
                ? Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"))
                : directory;
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
