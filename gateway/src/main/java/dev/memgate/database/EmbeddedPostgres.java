package dev.memgate.database;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.DataHome;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import lombok.extern.slf4j.Slf4j;

/** The PostgreSQL server in a home: made on first use, restarted if it dies, and stopped on close. */
@Slf4j
public final class EmbeddedPostgres implements PostgresServer {

    private static final String DIRECTORY = "postgres";
    private static final String PASSWORD = DIRECTORY + "/password";
    private static final int PROBE_MILLIS = 5000;

    private final FileChannel lock;
    private final PostgresPrograms programs;
    private final DataDirectory data;
    private final DatabaseAddress address;
    private final int connections;
    private final RepeatingThread supervisor;

    private EmbeddedPostgres(DataHome home, Path directory, FileChannel lock, int connections) throws IOException {
        this.lock = lock;
        this.connections = connections;
        this.data = new DataDirectory(directory);
        if (!data.exists()) {
            log.info("Creating the embedded database in {}", directory);
        } else if (home.read(PASSWORD).isEmpty()) {
            throw new BadSetting(
                    DataHome.VARIABLE, "has a database but has lost its password file, " + home.resolve(PASSWORD));
        }
        this.programs = PostgresPrograms.unpackInto(directory);
        String password = home.readOrGenerate(PASSWORD);
        if (!data.exists()) {
            data.create(programs, home.resolve(PASSWORD));
        }
        // A gateway that was killed leaves its server running.
        data.stop(programs);
        this.address = address(data.startOnFreePort(programs, DataDirectory.freePort(), connections), password);
        this.supervisor = new RepeatingThread("postgres-supervisor", Duration.ofSeconds(1), this::restartIfDead);
    }

    public static EmbeddedPostgres start(DataHome home, int connections) {
        return startIfFree(home, connections)
                .orElseThrow(() -> new BadSetting(
                        DataHome.VARIABLE,
                        "(%s) is in use by another running gateway. Stop that one, or give this one a home of its own"
                                .formatted(home.resolve(""))));
    }

    /** The server of the gateway that is running in the home, or else one started until close. */
    static PostgresServer visit(DataHome home, int connections) {
        BadSetting.unless(
                new DataDirectory(home.resolve(DIRECTORY)).exists(),
                DataHome.VARIABLE,
                "(%s) holds no database. Run this as the gateway's user, with the gateway's variables"
                        .formatted(home.resolve("")));
        return runningIn(home).map(PostgresServer::at).orElseGet(() -> start(home, connections));
    }

    /** Empty if another gateway holds the home. */
    private static Optional<EmbeddedPostgres> startIfFree(DataHome home, int connections) {
        // initdb and pg_ctl hand their paths to a shell, inside double quotes.
        BadSetting.unless(
                home.resolve("").toString().chars().noneMatch(c -> "\"$`".indexOf(c) >= 0),
                DataHome.VARIABLE,
                "must be a path with no \", $ or ` in it");
        Path directory = home.directory(DIRECTORY);
        try {
            FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
            EmbeddedPostgres started = null;
            try {
                started = tryLock(lock) ? new EmbeddedPostgres(home, directory, lock, connections) : null;
                return Optional.ofNullable(started);
            } finally {
                if (started == null) {
                    lock.close();
                }
            }
        } catch (FileSystemException e) {
            throw home.unusable(e);
        } catch (IOException e) {
            throw new BadSetting(
                    DataHome.VARIABLE,
                    "(%s): the embedded database did not start. %s".formatted(home.resolve(""), e.getMessage()));
        }
    }

    /** The address of the server that another process is running in the home, once it is ready. */
    public static Optional<DatabaseAddress> runningIn(DataHome home) {
        try {
            return new DataDirectory(home.directory(DIRECTORY))
                    .port()
                    .flatMap(port -> home.read(PASSWORD).map(password -> address(port, password)));
        } catch (IOException e) {
            throw home.unusable(e);
        }
    }

    @Override
    public DatabaseAddress address() {
        return address;
    }

    @Override
    public boolean isDiskFull() {
        return data.isDiskFull();
    }

    @Override
    public void close() {
        supervisor.close();
        try (lock) {
            data.stop(programs);
        } catch (IOException e) {
            log.warn(
                    "The embedded database did not stop cleanly, and will recover at the next start: {}",
                    e.getMessage());
        }
    }

    private void restartIfDead() {
        try {
            if (!data.isRunning() && refusesConnections()) {
                log.warn("The embedded database has died; starting it again");
                // An earlier attempt may have given up on a server that has yet to listen.
                data.stop(programs);
                data.start(programs, address.port(), connections);
            }
        } catch (IOException e) {
            log.error("The embedded database did not start: {}", e.getMessage());
        }
    }

    /** Any process looks dead to a JVM that is out of file descriptors, so only a refused connection proves the server dead. */
    private boolean refusesConnections() {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(address.host(), address.port()), PROBE_MILLIS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private static DatabaseAddress address(int port, String password) {
        return new DatabaseAddress("127.0.0.1", port, "postgres", DataDirectory.USER, password, "disable", null);
    }
}
