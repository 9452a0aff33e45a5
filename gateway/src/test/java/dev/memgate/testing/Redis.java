package dev.memgate.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A real Valkey or Redis server from the PATH, on loopback, with a password and no persistence. */
public final class Redis implements AutoCloseable {

    public static final String PASSWORD = "redis-password-for-tests";

    private final Path program;
    private final int port = Ports.free();
    private Process process;

    private Redis(Path program) {
        this.program = program;
    }

    /** Skips the test on a machine that has neither server, except in CI. */
    public static Redis start() {
        var redis = new Redis(Programs.find("valkey-server", "redis-server"));
        redis.restart();
        return redis;
    }

    public int port() {
        return port;
    }

    public String url() {
        return url(port);
    }

    /** For going through a {@link Relay}. */
    public static String url(int port) {
        return "redis://:" + PASSWORD + "@127.0.0.1:" + port;
    }

    /** Comes back empty, on the same port. */
    public void restart() {
        close();
        try {
            process = new ProcessBuilder(
                            program.toString(),
                            "--bind",
                            "127.0.0.1",
                            "--port",
                            Integer.toString(port),
                            "--requirepass",
                            PASSWORD,
                            "--save",
                            "")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Programs.awaitListener(port);
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
