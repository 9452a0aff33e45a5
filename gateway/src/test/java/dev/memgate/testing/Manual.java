package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The manual's pages, for the tests that hold them to the code. */
public final class Manual {

    /** The repository, seen from the module in which the tests run. */
    public static final Path ROOT = Path.of("..");

    private static final String REWRITE =
            "./mvnw -Dquick -pl gateway test -Dtest=ApiPageTest,ConfigurationPageTest -Dmanual.rewrite";

    private Manual() {}

    /** Reads a file by its path in the repository. */
    public static String read(String file) {
        return contentOf(ROOT.resolve(file).toFile(), UTF_8);
    }

    /**
     * Fails unless the page has exactly this table after its mark {@code <!-- generated: NAME -->}. With the system
     * property {@code manual.rewrite}, it puts the table there first.
     */
    public static void assertTable(String page, String name, List<String> heading, List<List<String>> rows)
            throws IOException {
        String mark = "<!-- generated: " + name + " -->\n";
        String text = read(page);
        assertThat(text).contains(mark);
        assertThat(rows).isNotEmpty();
        int start = text.indexOf(mark) + mark.length();
        int end = text.indexOf("<!-- end -->", start);
        String table = "\n" + line(heading) + line(Collections.nCopies(heading.size(), "---"))
                + rows.stream().map(Manual::line).collect(Collectors.joining()) + "\n";
        if (System.getProperty("manual.rewrite") != null) {
            Files.writeString(ROOT.resolve(page), text.substring(0, start) + table + text.substring(end));
        } else {
            assertThat(text.substring(start, end).lines())
                    .as("the %s in %s, which this command rewrites: %s", name, page, REWRITE)
                    .containsExactlyElementsOf(table.lines().toList());
        }
    }

    private static String line(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
