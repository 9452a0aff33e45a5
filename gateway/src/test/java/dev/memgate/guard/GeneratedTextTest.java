package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Puts generated secrets and harmless text through generated wrappings. The seed is fixed, so a failure repeats. */
class GeneratedTextTest {

    private static final int ROUNDS = Integer.getInteger("rounds", 4_000);
    private static final int RUN = 6;

    private static final List<String> NAMES = List.of(
            "DB_PASSWORD",
            "password",
            "adminPassword",
            "smtp.pass",
            "client_secret",
            "API_KEY",
            "X-Auth-Token",
            "пароль",
            "密码");

    /** A name and then its value. */
    private static final List<String> SYNTAXES = List.of(
            "%s=%s",
            "export %s=\"%s\"",
            "%s: %s",
            "%s = '%s'",
            "{\"%s\": \"%s\", \"port\": 5432}",
            "%s: |\n  %s",
            "%s: >-\n    %s",
            "- name: %s\n  value: %s",
            "[{\"name\": \"%s\", \"value\": \"%s\"}]",
            "<%1$s>%2$s</%1$s>",
            "<add key=\"%s\" value=\"%s\"/>",
            "tool --%s %s --verbose",
            "tool --%s=%s --verbose",
            "ENV %s %s",
            "'%s' => '%s',",
            "%s := \"%s\"",
            "The %s for staging is %s and it works.",
            "| %s | %s |");

    private static final List<String> TOKENS = List.of(
            "ghp_{alnum:36}",
            "AKIA{upper:16}",
            "xoxb-{digits:12}-{alnum:24}",
            "sk-proj-{alnum:48}",
            "lin_api_{alnum:40}",
            "{jwt}",
            "{pem}",
            "{cut-pem}");

    private static final List<String> HARMLESS = List.of(
            "PASS src/api/v2/orders{digits:2}.test.ts",
            "--- PASS: TestCart{digits:1}/empty_cart (0.00s)",
            "PWD=/home/ana/src/MyApp{digits:2}",
            "password: string;",
            "password = os.environ[\"DB_PASSWORD\"]",
            "DB_PASSWORD=${DB_PASSWORD}",
            "token: <your token>",
            "password_file: /run/secrets/{word}",
            "commit {hex:40}",
            "request_id={uuid}",
            "max_tokens: {digits:4}",
            "const apiKey = config.get(\"api.key\");",
            "Run ssh -i <private key file> deploy@build.example",
            "The password is stored as argon2id.",
            "secretName: {word}-tls",
            "https://{word}.example:8443/a?page={digits:2}",
            "密码是必填项。",
            "Пароль должен быть длинным.",
            "{\"password\": \"********\", \"token_type\": \"Bearer\"}",
            "- name: DB_HOST\n  value: db{digits:2}.internal",
            "api_key: ${{ secrets.API_KEY }}");

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Corpus corpus = new Corpus(random.nextLong());

    @Test
    void noPartOfASecretSurvivesAndTheTextAroundItDoes() {
        var failures = new ArrayList<String>();
        for (int round = 0; round < ROUNDS; round++) {
            boolean named = random.nextInt(4) > 0;
            String secret = named ? password() : corpus.fill(any(TOKENS));
            String given = named ? any(SYNTAXES).formatted(any(NAMES), secret) : secret;
            String text = wrapped("first words\n" + given + "\nport: 5432");
            String kept = new TextInspection(GuardPolicy.DEFAULT).content(text);
            String read = new PlainText(kept).text();
            if (holdsRunOf(secret, kept)
                    || holdsRunOf(secret, read)
                    || !read.contains("first words")
                    || !read.contains("port: 5432")) {
                failures.add(text + " became " + kept);
            }
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void harmlessTextComesBackUnchanged() {
        var failures = new ArrayList<String>();
        for (int round = 0; round < ROUNDS; round++) {
            String text = wrapped(corpus.fill(any(HARMLESS) + "\n" + any(HARMLESS) + "\n" + any(HARMLESS)));
            String kept = new TextInspection(GuardPolicy.DEFAULT).content(text);
            if (!kept.equals(text)) {
                failures.add(text + " became " + kept);
            }
        }
        assertThat(failures).isEmpty();
    }

    private String password() {
        String symbols = "!#$%&()*+,-./:;=?@[\\]^_{|}~";
        String symbol = random.nextBoolean() ? "" : String.valueOf(symbols.charAt(random.nextInt(symbols.length())));
        return corpus.fill("V{alnum:2}7") + symbol + corpus.fill("Q{alnum:6}4k{alnum:6}");
    }

    /** As a tool prints it, then as a terminal or a keyboard changes it, then inside up to three strings. */
    private String wrapped(String plain) {
        List<IntFunction<String>> prefixes = List.of(
                n -> "",
                n -> "",
                n -> "-",
                n -> "+ ",
                n -> "> ",
                n -> "%6d\t".formatted(n),
                n -> n + "→",
                n -> n + ": ",
                n -> "deploy/app.yaml:" + n + ":",
                n -> "web-1  | ",
                n -> "2026-01-31T09:00:00.123Z ");
        IntFunction<String> prefix = any(prefixes);
        var number = new AtomicInteger(random.nextInt(120));
        List<UnaryOperator<String>> looks = List.of(
                line -> line,
                line -> line,
                line -> line + "\r",
                line -> "\033[1;32m" + line + "\033[0m",
                line -> insert(line, "\033[31m\033[K"),
                line -> insert(line, "\u200B"),
                GeneratedTextTest::fullWidth);
        UnaryOperator<String> look = any(looks);
        String text = plain.lines()
                .map(line -> prefix.apply(number.incrementAndGet()) + look.apply(line))
                .collect(Collectors.joining("\n"));
        for (int layers = random.nextInt(4); layers > 0; layers--) {
            text = Json.object().put("output", text).toString();
        }
        return text;
    }

    private String insert(String line, String invisible) {
        return new StringBuilder(line)
                .insert(random.nextInt(line.length()), invisible)
                .toString();
    }

    private static String fullWidth(String line) {
        return line.chars()
                .mapToObj(c -> Character.toString(
                        c == ':' || c == '=' || PlainText.isAlphanumeric((char) c) ? c - '!' + '！' : c))
                .collect(Collectors.joining());
    }

    private static boolean holdsRunOf(String secret, String text) {
        return IntStream.rangeClosed(0, secret.length() - RUN)
                .anyMatch(i -> text.contains(secret.substring(i, i + RUN)));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
