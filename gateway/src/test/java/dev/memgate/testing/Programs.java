package dev.memgate.testing;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts real servers from the PATH, on loopback. */
public final class Programs {
    private Programs() {}

    /** The first of these that the machine has. With none the test is skipped, except in CI. */
    public static Path find(String... names) {
        Optional<Path> program = Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        String missing = "This test needs " + String.join(" or ", names) + " on the PATH";
        assumeTrue(program.isPresent() || System.getenv("CI") != null, missing);
        return program.orElseThrow(() -> new IllegalStateException(missing));
    }

    public static void awaitListener(int port) {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        });
    }
}
