package dev.memgate.released;

import dev.memgate.input.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What the release at commit 5a11f57 made. The README beside the files says how. */
final class ReleasedFiles {
    private ReleasedFiles() {}

    static Path path(String name) {
        return Path.of("src/test/resources/released/5a11f57", name);
    }

    static String text(String name) {
        try {
            return Files.readString(path(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<JsonNode> lines(String name) {
        return text(name).lines().map(Json.MAPPER::readTree).toList();
    }
}
