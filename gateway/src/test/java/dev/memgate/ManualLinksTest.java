package dev.memgate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.memgate.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every link in the manual, and every address of a page in the code, the chart or the alerts, leads somewhere. */
class ManualLinksTest {

    private static final Pattern CODE_BLOCK = Pattern.compile("(?s)```.*?```");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern PAGE_ADDRESS = Pattern.compile("(?<![\\w/])docs/[\\w-]+\\.md(#[\\w-]+)?");
    private static final List<String> SOURCES = List.of(
            "gateway/src/main",
            "gateway/src/test/java",
            "gateway/src/test/resources",
            "gateway/Dockerfile",
            "gateway/benchmark/run",
            "admin-ui/src",
            "helm",
            ".ci",
            "docker-compose.yml");

    @Test
    void everyLinkInTheManualLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages;
        try (Stream<Path> docs = Files.list(Manual.ROOT.resolve("docs"))) {
            pages = Stream.concat(Stream.of(Manual.ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }

        assertThat(pages.stream()
                        .flatMap(page -> LOCAL_LINK
                                .matcher(prose(page))
                                .results()
                                .map(link -> link.group(1))
                                .map(link -> new Link(
                                        page,
                                        page.resolveSibling(link.startsWith("#") ? page.getFileName() + link : link)
                                                .toString()))))
                .isNotEmpty()
                .filteredOn(Link::isBroken)
                .isEmpty();
    }

    @Test
    void everyPageThatASourceFileNamesExists() throws IOException {
        assertThat(sources().stream()
                        .flatMap(file -> PAGE_ADDRESS
                                .matcher(contentOf(file.toFile(), ISO_8859_1))
                                .results()
                                .map(address -> new Link(file, Manual.ROOT + "/" + address.group()))))
                .isNotEmpty()
                .filteredOn(Link::isBroken)
                .isEmpty();
    }

    /** The released gateway's errors and help name these, as do its Compose file, chart and OpenAPI file. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "admin-api",
                "agent-api",
                "configuration",
                "deployment",
                "performance",
                "personal-data",
                "runbook"
            })
    void thePagesThatTheLastReleaseNamesRemain(String page) {
        assertThat(Manual.ROOT.resolve("docs/" + page + ".md")).isNotEmptyFile();
    }

    private record Link(Path from, String to) {

        boolean isBroken() {
            String[] parts = to.split("#", 2);
            Path file = Path.of(parts[0]);
            return !Files.exists(file) || (parts.length == 2 && anchors(file).noneMatch(parts[1]::equals));
        }
    }

    /** The anchors that GitHub gives to a page's headings. */
    private static Stream<String> anchors(Path page) {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'));
    }

    private static String prose(Path page) {
        return CODE_BLOCK.matcher(contentOf(page.toFile(), UTF_8)).replaceAll("");
    }

    private static List<Path> sources() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String source : SOURCES) {
            try (Stream<Path> found = Files.walk(Manual.ROOT.resolve(source))) {
                found.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files;
    }
}
