package dev.memgate.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The jar's bills of materials list what it ships. */
class SbomIT {

    /** npm leaves out a package that a development tool needs too. None of these is code that reaches the browser. */
    private static final Set<String> NOT_BUNDLED =
            Set.of("@standard-schema/spec", "@types/react", "csstype", "js-tokens");

    @AutoClose
    private final JarFile jar = new JarFile("target/memgate.jar");

    SbomIT() throws IOException {}

    @Test
    void listsEveryLibraryInTheJarByItsHash() throws IOException {
        JsonNode components = components(jar.getManifest().getMainAttributes().getValue("Sbom-Location"));
        List<String> hashes = components.findValuesAsString("content");

        assertThat(jar.stream().filter(entry -> entry.getName().matches("BOOT-INF/lib/.+\\.jar")))
                .isNotEmpty()
                .allSatisfy(library -> assertThat(hashes.contains(sha256(library)))
                        .as(library.getName())
                        .isTrue());
        assertThat(components.findValuesAsString("purl")).noneMatch(purl -> purl.contains("junit"));
    }

    @Test
    void listsTheAdminUisPackagesAndNotItsTools() throws IOException {
        JsonNode locked = Json.MAPPER.readTree(Files.readString(Path.of("..", "admin-ui", "package-lock.json")));
        List<String> shipped = locked.path("packages")
                .propertyStream()
                .filter(entry -> !entry.getKey().isEmpty() && !entry.getValue().has("dev"))
                .filter(entry -> !NOT_BUNDLED.contains(packageName(entry.getKey())))
                .map(entry -> packageName(entry.getKey()) + "@"
                        + entry.getValue().path("version").asString())
                .toList();

        assertThat(components("META-INF/sbom/admin-ui.cdx.json").findValuesAsString("bom-ref"))
                .containsAll(shipped)
                .anyMatch(component -> component.startsWith("react@"))
                .noneMatch(component -> component.startsWith("eslint@"));
    }

    private static String packageName(String folder) {
        return folder.replaceFirst(".*node_modules/", "");
    }

    private JsonNode components(String entry) throws IOException {
        JsonNode bill = Json.MAPPER.readTree(jar.getInputStream(jar.getEntry(entry)));
        assertThat(bill.path("bomFormat").asString()).isEqualTo("CycloneDX");
        return bill.path("components");
    }

    private String sha256(JarEntry entry) throws IOException, NoSuchAlgorithmException {
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    }
}
