package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as terminals and files show it. What stands between « and » must be replaced, and nothing else may change. */
class WrappedTextTest {

    private final Corpus corpus = new Corpus(3);
    private final TextInspection inspection = new TextInspection(GuardPolicy.DEFAULT);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "use \033[32m«ghp_{alnum:36}»\033[0m now",
                "token\033[32m«ghp_{alnum:18}\033[1m{alnum:18}»\033[0m",
                "{\"out\": \"\\u001b[32m«ghp_{alnum:36}»\\u001b[0m\"}",
                "{\"command\": \"export DB_PASSWORD=\\\"«{alnum:12}»\\\"\"}",
                "{\"a\": \"{\\\"b\\\": \\\"{\\\\\\\"password\\\\\\\": \\\\\\\"«{alnum:12}»\\\\\\\"}\\\"}\"} stays",
                "{\"password\": \"«ab\\\", 7{alnum:8}»\", \"port\": 1}",
                "- name: DB_PASSWORD\n  value: «{alnum:12}»\n- name: DB_HOST\n  value: db1",
                "password: |\n  «{alnum:12}»\nport: 5432",
                "db:\r\n  password: |\r\n    «{alnum:12}»\r\n    «{word}»\r\n  port: 5432",
                "DB_PASSWORD=«Vq7(mTz29)xKpL»",
                "DB_PASSWORD=«Vq7m\\Tz29xKpL» next",
                "DB_PASSWORD=«Vq7m\\nz29xKpL»",
                "DB_PASSWORD=«Vq7m\"z2,9'x;Kp&L»\nDB_HOST=db",
                "DB_PASS=«{alnum:12}»",
                "(set DB_PASSWORD=«{alnum:12}»), then restart",
                "/login?next=%2Fdb%3Fpassword%3D«{alnum:12}»%26user%3Dana",
                "postgres://app:«a%40b%20c%2F{alnum:8}»@db/shop",
                "{&quot;password&quot;: &quot;«{alnum:12}»&quot;}",
                "ｐａｓｓｗｏｒｄ＝«ａｂ１２ＣＤ３４ｅｆ»",
                "密码是«{alnum:11}7»，user是root",
                "PASS src/api/v2/orders.test.ts\n--- PASS: TestCart/empty_cart (0.00s)\nPWD=/home/ana/src/MyApp",
                "Run ssh -i <private key file> deploy@build.example and restart.",
                "ssh -i <private key file> host «<private>a <private key> b</private>» c",
                "a «<private note>b</private>» c",
                "a «<private reason=\"pay\">b and the rest»",
                "How?\n```go\n// Do not store this.\nx := 1\n```",
                "Why?\n<system-reminder>\nDo not store this.\n</system-reminder>",
                "What does `don't remember this` do?",
                "Review:\nx = key()  # Do not store this.\n> Off the record, he said."
            })
    void onlyTheSecretGoes(String template) {
        String marked = corpus.fill(template);
        assertThat(withoutKinds(inspection.content(marked.replaceAll("[«»]", ""))))
                .isEqualTo(marked.replaceAll("«[^»]*»", "[]"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "+", "%d: ", "%6d\t", "%d ", "keys/id_rsa-%d-", "# ", "Jan 31 09:00:00 host app[7]: "})
    void noLineOfAKeyIsKeptWhateverStandsBeforeIt(String prefix) {
        for (String key : List.of("{pem}", "{cut-pem}")) {
            var number = new AtomicInteger();
            String text = corpus.fill(key)
                    .lines()
                    .map(line -> prefix.formatted(number.incrementAndGet()) + line)
                    .collect(Collectors.joining("\n"));
            assertThat(inspection.content(text + "\nThe text after it."))
                    .isEqualTo(prefix.formatted(1) + "[REDACTED:private_key]\nThe text after it.");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-40, -20, -12, -5, 0, 3})
    void aSecretOnTheBorderOfTwoStretchesIsRemovedOnce(int offset) {
        String before = "\n".repeat(TextWindows.STRETCH + offset);
        String after = "\nThe text after it.".repeat(5000);

        assertThat(inspection.content(before + corpus.fill("DB_PASSWORD=\033[1m{alnum:20}") + after))
                .isEqualTo(before + "DB_PASSWORD=\033[1m[REDACTED:password]" + after);
    }

    @Test
    void aValueThatIsLongerThanAStretchIsRemovedWhole() {
        assertThat(inspection.content(corpus.fill("API_TOKEN={alnum:600000} and more")))
                .isEqualTo("API_TOKEN=[REDACTED:credential] and more");
    }

    @Test
    void aKeyWithoutItsFirstLineIsFound() {
        String key = corpus.fill("{pem}");
        assertThat(inspection.content("$ tail id_rsa" + key.substring(key.indexOf('\n'))))
                .isEqualTo("$ tail id_rsa\n[REDACTED:private_key]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```\ncode\n```\nDo not store this.",
                "<system-reminder>a</system-reminder> Do not store this.",
                "```\nnever closed\nDo not store this.",
                "# don't remember this",
                "See https://a.example/b. Don't remember this."
            })
    void thePersonsOwnOptOutStillCounts(String said) {
        assertThat(inspection.content(said)).isEmpty();
    }

    @Test
    void aTeamsPatternSeesThroughTheWrappingToo() {
        TextInspection team = TextInspectionTest.under("{'patterns': [{'name': 'badge', 'pattern': 'EMP-[0-9]{6}'}]}");
        assertThat(team.content("I am EMP-\033[1m123456\033[0m.")).isEqualTo("I am [REDACTED:badge]\033[0m.");
    }

    private static String withoutKinds(String text) {
        return text.replaceAll("\\[REDACTED:\\w+]", "[]");
    }
}
