package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.memgate.database.DatabaseAddress;
import dev.memgate.database.EmbeddedPostgres;
import dev.memgate.settings.DataHome;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.springframework.util.FileSystemUtils;

/** The packaged jar in a process of its own, with a home of its own and so the embedded database. For *IT tests. */
public final class GatewayProcess implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Map<String, String> variables = new HashMap<>();
    private final Path directory;
    private final List<String> launcher = new ArrayList<>();
    private List<String> heapFlags = List.of("-Xmx1g", "-XX:+UseSerialGC");
    private Process process;
    private Path output;

    /** What a run that has ended left behind. Its output is standard output and standard error together. */
    public record Ended(int exitCode, String output) {}

    /** Prepares a gateway without starting it. An empty value unsets one of the defaults. */
    public GatewayProcess(Map<String, String> given) {
        directory = unchecked(() -> Files.createTempDirectory("memgate-process").toRealPath());
        variables.put("SERVER_PORT", Integer.toString(Ports.free()));
        variables.put("MEMGATE_HOME", directory.resolve("home").toString());
        variables.put("MEMGATE_ADMIN_TOKEN", Gateway.ADMIN_TOKEN);
        variables.put("MEMGATE_DATABASE_TIMEOUT", "30s");
        variables.put("MEMGATE_LIMIT_API_CALLS_PER_MINUTE", "1000000");
        variables.putAll(given);
    }

    public static GatewayProcess start(Map<String, String> variables) {
        var gateway = new GatewayProcess(variables);
        try {
            gateway.restart();
            return gateway;
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }

    /** Runs the jar to its end in a fresh home: a command, or a start that should fail. */
    public static Ended run(Map<String, String> variables, String... arguments) {
        try (var gateway = new GatewayProcess(variables)) {
            return gateway.run(arguments);
        }
    }

    /** Runs the jar to its end with this gateway's variables, whether or not the gateway is up. */
    public Ended run(String... arguments) {
        Path file = newOutputFile();
        Process command = spawn(file, arguments);
        try {
            await().atMost(PATIENCE).until(() -> !command.isAlive());
            return new Ended(command.exitValue(), read(file));
        } finally {
            command.destroyForcibly();
        }
    }

    /** Stops the gateway if it is up, starts it on the same port and home, and waits until it serves. */
    public void restart() {
        launch();
        awaitServing();
    }

    public void awaitServing() {
        await().atMost(PATIENCE).until(this::serves);
    }

    /** As {@link #restart}, without waiting. */
    public void launch() {
        stop();
        output = newOutputFile();
        process = spawn(output);
    }

    /** Takes effect at the next start. */
    public void set(String variable, String value) {
        variables.put(variable, value);
    }

    /** From the next start, as in {@code 512m}, and with the image's collector. */
    public void limitHeap(String size) {
        heapFlags = List.of("-Xmx" + size, "-XX:+UseG1GC");
    }

    /** From the next start. Needs Linux. */
    public void limitOpenFiles(int most) {
        launcher.addAll(List.of("prlimit", "--nofile=" + most));
    }

    public long pid() {
        return process.pid();
    }

    /** SIGKILL, to the JVM alone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** SIGTERM, and waits for the end. */
    public void stop() {
        if (process != null) {
            process.destroy();
            await().atMost(PATIENCE).until(() -> !process.isAlive());
        }
    }

    /** The embedded server of this gateway's home, if it is running. */
    public Optional<ProcessHandle> postgres() {
        Path pidFile = home().resolve("postgres/data/postmaster.pid");
        return (Files.exists(pidFile) ? read(pidFile) : "")
                .lines()
                .findFirst()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .filter(server -> server.info().command().orElse("").startsWith(home().toString()));
    }

    /** What the latest start has printed so far. */
    public String output() {
        return read(output);
    }

    public Path home() {
        return Path.of(variables.get("MEMGATE_HOME"));
    }

    public String url() {
        return "http://127.0.0.1:" + variables.get("SERVER_PORT");
    }

    public Client client(String bearer) {
        return new Client(url(), bearer);
    }

    public Client anonymous() {
        return client(null);
    }

    public Client admin() {
        return client(Gateway.ADMIN_TOKEN);
    }

    public List<Map<String, Object>> sql(String sql, Object... parameters) {
        String url = variables.getOrDefault("MEMGATE_DATABASE_URL", "");
        DatabaseAddress address = url.isEmpty()
                ? EmbeddedPostgres.runningIn(new DataHome(home())).orElseThrow()
                : DatabaseAddress.parse(url);
        return TestDatabase.sql(address, sql, parameters);
    }

    @Override
    public void close() {
        stop();
        if (home().startsWith(directory)) {
            postgres().ifPresent(ProcessHandle::destroy);
            await().atMost(PATIENCE).until(() -> postgres().isEmpty());
        }
        FileSystemUtils.deleteRecursively(directory.toFile());
    }

    private boolean serves() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The gateway exited with " + process.exitValue() + ":\n" + output());
        }
        try {
            return anonymous().get("/v3/health").status() == 200;
        } catch (UncheckedIOException notListeningYet) {
            return false;
        }
    }

    private Process spawn(Path file, String... arguments) {
        var command = new ArrayList<>(launcher);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote", // A tenth of each start.
                "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(heapFlags);
        command.addAll(List.of(
                "-jar", Path.of("target", "memgate.jar").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(file.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(MEMGATE|SERVER|SPRING|LOGGING)_.*|JAVA_TOOL_OPTIONS"));
        builder.environment().putAll(variables);
        return unchecked(builder::start);
    }

    private Path newOutputFile() {
        return unchecked(() -> Files.createTempFile(directory, "output", ".log"));
    }

    private static String read(Path file) {
        return unchecked(() -> new String(Files.readAllBytes(file), UTF_8));
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
