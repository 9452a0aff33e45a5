package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.memgate.input.Json;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/** What guarding costs, in CPU time of this thread. No suite runs it; docs/development.md gives the command. */
class GuardBenchmark {

    private static final int TRANSCRIPT = 4096;
    private static final int MEGABYTE = 1 << 20;
    private static final int ROUNDS = 15;

    /** Repeated, each of these keeps some part of the guard as busy as it can be. */
    private static final List<String> HOSTILE = List.of(
            "a",
            "\\\"",
            "\033[1m",
            "pw=(",
            "pw=$a ",
            "pw ",
            "pw,a\n",
            "\"pw\">",
            "키",
            "-----BEGIN PRIVATE " + "KEY-----\n",
            "Don't remember this `");

    private static String current(String text) {
        return new TextInspection(GuardPolicy.DEFAULT).content(text);
    }

    /** Compares with the jar of another version, which {@code -Dreleased} names. */
    @Test
    void transcripts() throws Exception {
        String jar = System.getProperty("released");
        assumeTrue(jar != null);
        var urls = new ArrayList<URL>(List.of(URI.create("jar:" + Path.of(jar).toUri() + "!/BOOT-INF/classes/")
                .toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            UnaryOperator<String> released = guardIn(loader);
            String secrets = new Corpus(0)
                    .read("tuning").stream().map(Corpus.Transcript::text).collect(Collectors.joining("\n"));
            compare("docs", transcriptsOf(read("../docs", ".md")), released);
            compare("source", transcriptsOf(read("src/main/java/dev/memgate/agent", ".java")), released);
            compare(
                    "source in JSON",
                    transcriptsOf(Json.MAPPER.writeValueAsString(read("src/main/java/dev/memgate/agent", ".java"))),
                    released);
            compare("labelled set", transcriptsOf(secrets), released);
        }
    }

    @Test
    void hostileText() {
        for (String unit : HOSTILE) {
            List<String> small = List.of(unit.repeat(MEGABYTE / unit.length()));
            time(GuardBenchmark::current, small);
            // The small text is timed before and after the large one, since the speed of a shared machine drifts.
            long before = time(GuardBenchmark::current, List.of(small.get(0), small.get(0)));
            long ten = time(GuardBenchmark::current, List.of(small.get(0).repeat(10)));
            long one = (before + time(GuardBenchmark::current, List.of(small.get(0), small.get(0)))) / 4;
            System.out.printf(
                    "%-36s 1 MB %5d ms, 10 MB %6d ms, ratio %.1f%n",
                    Json.MAPPER.writeValueAsString(unit), one / 1_000_000, ten / 1_000_000, (double) ten / one);
        }
    }

    private void compare(String what, List<String> texts, UnaryOperator<String> released) {
        List<String> work = IntStream.range(0, 300)
                .mapToObj(i -> texts.get(i % texts.size()))
                .toList();
        long[] before = new long[3 * ROUNDS];
        long[] now = new long[3 * ROUNDS];
        for (int round = 0; round < now.length; round++) {
            before[round] = time(released, work) / work.size();
            now[round] = time(GuardBenchmark::current, work) / work.size();
        }
        System.out.printf(
                "%-16s released %4d us, now %4d us, ratio %.2f%n",
                what, median(before) / 1000, median(now) / 1000, (double) median(now) / median(before));
    }

    /** Of the last rounds, since the compiler is at work during the first. */
    private static long median(long[] times) {
        return Arrays.stream(times).skip(times.length - (long) ROUNDS).sorted().toArray()[ROUNDS / 2];
    }

    private static long time(UnaryOperator<String> guard, List<String> texts) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        texts.forEach(text -> assertThat(guard.apply(text)).isNotNull());
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    }

    private static UnaryOperator<String> guardIn(ClassLoader loader) throws ReflectiveOperationException {
        Class<?> policy = loader.loadClass(GuardPolicy.class.getName());
        Object defaults = policy.getField("DEFAULT").get(null);
        Constructor<?> inspection =
                loader.loadClass("dev.memgate.guard.Inspection").getConstructor(policy);
        Method content = inspection.getDeclaringClass().getMethod("content", String.class);
        return text ->
                (String) ReflectionUtils.invokeMethod(content, BeanUtils.instantiateClass(inspection, defaults), text);
    }

    /** Each is a question and an answer, as Claude Code's plugin sends them. */
    private static List<String> transcriptsOf(String text) {
        return IntStream.range(0, text.length() / TRANSCRIPT)
                .mapToObj(i -> text.substring(i * TRANSCRIPT, (i + 1) * TRANSCRIPT))
                .map(part -> "<|start|>user<|message|>%s<|end|>\n<|start|>assistant<|message|>%s<|end|>"
                        .formatted(part.substring(0, 500), part.substring(570)))
                .toList();
    }

    private static String read(String folder, String suffix) throws IOException {
        var text = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            for (Path file : files.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList()) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
    }
}
