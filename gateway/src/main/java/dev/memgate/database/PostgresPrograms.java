package dev.memgate.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.memgate.settings.BadSetting;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL programs that the jar carries, unpacked and ready to run. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class PostgresPrograms {

    /** Keep in step with {@code postgres-binaries.version} in the POM, so that an upgrade unpacks afresh. */
    static final String VERSION = "18.4.0";

    private static final String SYSTEM = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    private static final boolean WINDOWS = SYSTEM.startsWith("windows");
    private static final boolean LINUX = SYSTEM.startsWith("linux");

    private final Path root;
    private final Path transcript;

    /** Unpacks beside the final place and then renames, so an interrupted start leaves nothing half made. */
    static PostgresPrograms unpackInto(Path directory) throws IOException {
        Path root = directory.resolve(VERSION);
        if (!Files.isDirectory(root)) {
            Path draft = directory.resolve("unpacking");
            FileSystemUtils.deleteRecursively(draft);
            unpack(draft);
            Files.move(draft, root, StandardCopyOption.ATOMIC_MOVE);
        }
        return new PostgresPrograms(root, directory.resolve("last-command.log"));
    }

    /** Runs a program to its end, and throws with its last words if it fails. */
    void run(String program, String... arguments) throws IOException {
        var command = new ArrayList<String>();
        if (LINUX && isRoot()) {
            // PostgreSQL refuses to run as root. In a user namespace of its own it is nobody, with no capabilities.
            command.addAll(List.of("unshare", "-U"));
        }
        command.add(
                root.resolve("bin").resolve(program + (WINDOWS ? ".exe" : "")).toString());
        command.addAll(List.of(arguments));

        // Output goes to a file because the server that pg_ctl leaves behind would hold a pipe open.
        var builder = new ProcessBuilder(command)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(transcript.toFile());
        // Neither the gateway's secrets nor a stray PGDATA or PGPORT should reach the server.
        builder.environment().keySet().removeIf(name -> !name.matches("(?i)PATH|SystemRoot|ComSpec|TE?MP"));
        if (builder.start().onExit().join().exitValue() != 0) {
            String hint = isRoot() ? " (if the cause is running as root, run as an ordinary user)" : "";
            throw new IOException(program + " failed" + hint + ": " + tail(transcript));
        }
    }

    static String tail(Path log) throws IOException {
        if (!Files.exists(log)) {
            return "";
        }
        List<String> lines = new String(Files.readAllBytes(log), UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        return String.join(" ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
    }

    private static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    private static void unpack(Path target) throws IOException {
        try (InputStream archive = archive();
                var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = target.resolve(entry.getName()).normalize();
                if (!file.startsWith(target)) {
                    throw new IOException("the archive names a file outside itself");
                }
                Files.createDirectories(entry.isDirectory() ? file : requireNonNull(file.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.copy(target.resolve(entry.getLinkName()), file);
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable(file.startsWith(target.resolve("bin")));
                }
            }
        }
    }

    private static InputStream archive() {
        String machine = System.getProperty("os.arch");
        String processor = switch (machine) {
            case "amd64", "x86_64" -> "x86_64";
            case "aarch64" -> "arm_64";
            default -> machine;
        };
        // The macOS archive holds universal binaries, whatever its name says.
        String platform = SYSTEM.startsWith("mac") ? "darwin-arm_64" : (WINDOWS ? "windows" : SYSTEM) + "-" + processor;
        InputStream archive = PostgresPrograms.class.getResourceAsStream("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new BadSetting(
                    DatabaseAddress.VARIABLE, "must be set, because there is no embedded PostgreSQL for " + platform);
        }
        return archive;
    }
}
