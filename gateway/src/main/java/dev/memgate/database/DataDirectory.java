package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import dev.memgate.settings.DataHome;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The embedded server's files, and the process that runs on them. Change it only under the home's lock. */
final class DataDirectory {

    static final String USER = "memgate";

    private static final int PORTS_TO_TRY = 5;
    private static final long WAL_SEGMENT_BYTES = 16 << 20;

    private static final String CONFIGURATION = """
            # Written by Memgate at every start.
            listen_addresses = '127.0.0.1'
            port = %d
            unix_socket_directories = ''
            max_connections = %d
            fsync = on
            synchronous_commit = on
            full_page_writes = on
            timezone = 'UTC'
            log_timezone = 'UTC'
            lc_messages = 'C'
            dynamic_shared_memory_type = %s
            jit = off
            # Most reads come from the page cache, which is quicker than handing them to a worker process.
            io_method = sync
            # The text of an ERROR can quote a value. In this setting LOG ranks above ERROR, so those are left out.
            log_min_messages = log
            log_min_error_statement = panic
            log_error_verbosity = terse
            log_parameter_max_length = 0
            log_parameter_max_length_on_error = 0
            """;

    private final Path data;
    private final Path log;
    private volatile @Nullable ProcessHandle started;

    DataDirectory(Path parent) {
        this.data = parent.resolve("data");
        this.log = parent.resolve("postgres.log");
    }

    boolean exists() {
        return Files.isDirectory(data);
    }

    /** The password is set by initdb itself, so there is no moment at which the server would take none. */
    void create(PostgresPrograms programs, Path passwordFile) throws IOException {
        try (Stream<Path> siblings = Files.list(data.resolveSibling("."))) {
            for (Path left : siblings.filter(DataDirectory::isDraft).toList()) {
                // Best effort, since the initdb of a killed gateway may still be writing there.
                FileSystemUtils.deleteRecursively(left.toFile());
            }
        }
        Path draft = Files.createTempDirectory(requireNonNull(data.getParent()), "creating");
        programs.run(
                "initdb",
                "--pgdata=" + draft,
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--no-instructions");
        Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
        DataHome.sync(requireNonNull(data.getParent()));
    }

    /** Gives the port. Another process can take one between its being chosen and the server's listening on it. */
    int startOnFreePort(PostgresPrograms programs, int firstChoice, int connections) throws IOException {
        int port = firstChoice;
        for (int attempt = 1; ; attempt++) {
            try {
                start(programs, port, connections);
                return port;
            } catch (IOException e) {
                if (attempt == PORTS_TO_TRY
                        || !PostgresPrograms.tail(log).contains("could not create any TCP/IP sockets")) {
                    throw e;
                }
                port = freePort();
            }
        }
    }

    /** Whether there is too little room for the server to start another file of its write-ahead log. */
    boolean isDiskFull() {
        File directory = data.toFile();
        return directory.exists() && directory.getUsableSpace() < WAL_SEGMENT_BYTES;
    }

    /** Starts through pg_ctl, whose server has a session of its own and so outlasts the Ctrl-C that drains the gateway. */
    void start(PostgresPrograms programs, int port, int connections) throws IOException {
        // A server that was killed leaves this behind, and its number may by now be some other process's.
        // PostgreSQL has a second interlock, in shared memory, against backends that are still alive.
        Files.deleteIfExists(pidFile());
        String sharedMemory = System.getProperty("os.name").startsWith("Windows") ? "windows" : "posix";
        Files.writeString(data.resolve("postgresql.conf"), CONFIGURATION.formatted(port, connections, sharedMemory));
        if (Files.exists(log)) {
            Files.move(log, log.resolveSibling("postgres.previous.log"), StandardCopyOption.REPLACE_EXISTING);
        }
        try {
            programs.run("pg_ctl", "start", "-D", data.toString(), "-l", log.toString(), "-w", "-t", "600", "-s");
        } catch (IOException e) {
            throw new IOException(e.getMessage() + " " + PostgresPrograms.tail(log), e);
        }
        started = pidFileNumber(0).flatMap(ProcessHandle::of).orElse(null);
    }

    /** Whether the server that this object started is still there. One that nobody reaped is alive, with no command. */
    boolean isRunning() {
        ProcessHandle process = started;
        return process != null && process.isAlive() && process.info().command().isPresent();
    }

    /** Stops the server, if one is running on this directory. */
    void stop(PostgresPrograms programs) throws IOException {
        if (isRunning() || server().isPresent()) {
            programs.run("pg_ctl", "stop", "-D", data.toString(), "-m", "fast", "-w", "-t", "60", "-s");
        }
    }

    /** The running server: the process in the pid file, provided that it is a postgres on this directory. */
    private Optional<ProcessHandle> server() throws IOException {
        return pidFileNumber(0).flatMap(ProcessHandle::of).filter(this::servesThisDirectory);
    }

    /** The port of a server that is running and has finished starting. */
    Optional<Integer> port() throws IOException {
        boolean ready = server().isPresent()
                && pidFileLines().stream().anyMatch(line -> line.strip().equals("ready"));
        return ready ? pidFileNumber(3) : Optional.empty();
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private boolean servesThisDirectory(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        String command = info.command().orElse("");
        // Windows does not show arguments, but the programs in a home serve no directory other than its own.
        return command.matches(".*[/\\\\]postgres(\\.exe| \\(deleted\\))?")
                && (Path.of(command).startsWith(requireNonNull(data.getParent()))
                        || info.arguments().stream().flatMap(Arrays::stream).anyMatch(data.toString()::equals));
    }

    private Optional<Integer> pidFileNumber(int line) throws IOException {
        return pidFileLines().stream()
                .skip(line)
                .findFirst()
                .map(String::strip)
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf);
    }

    private List<String> pidFileLines() throws IOException {
        try {
            return Files.readAllLines(pidFile(), StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private Path pidFile() {
        return data.resolve("postmaster.pid");
    }

    private static boolean isDraft(Path path) {
        return path.getFileName().toString().startsWith("creating");
    }
}
