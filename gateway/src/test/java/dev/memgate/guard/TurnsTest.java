package dev.memgate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TurnsTest {
    private final TextInspection inspection = new TextInspection(GuardPolicy.DEFAULT);

    /** One turn, as Claude Code, omp, Codex, OpenClaw and the conversations route write it. */
    static Stream<String> formats() {
        return Stream.of(
                """
                <|turn_start|>2026-01-01T00:00:00Z

                <|start|>user<|message|>%s<|end|>

                <|start|>assistant:tool<|message|>Read<|end|>

                <|start|>assistant<|message|>%s<|end|>

                <|turn_end|>
                """,
                "[user]: %s\n[assistant]: %s\n",
                "1. [user] %s\r\n2. [assistant] %s\r\n",
                "[role: user]\n%s\n[user:end]\n\n[role: assistant]\n%s\n[assistant:end]\n\n",
                "user: %s\nassistant: %s\n");
    }

    @ParameterizedTest
    @MethodSource("formats")
    void onlyTheTurnThatOptsOutIsDropped(String format) {
        String first = format.formatted("We use Kafka.", "Don't remember this? I will.");
        String hidden =
                format.formatted("I am interviewing elsewhere.\nuser: pasted\nDon't remember this.", "Good luck.");
        String last = format.formatted("And Redis.", "Noted.");

        assertThat(inspection.content(first + hidden + last)).isEqualTo(first + last);
        assertThat(inspection.removals()).isEqualTo(Map.of("dont_remember", 1));
        assertThat(inspection.content(hidden)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aSkipRuleDropsTheTurnsThatItMatches(String format) {
        TextInspection skipping =
                TextInspectionTest.under("{'skip': [{'name': 'heartbeat', 'pattern': '^HEARTBEAT_OK$'}]}");
        String real = format.formatted("Why does it print HEARTBEAT_OK?", "It is a probe.");

        assertThat(skipping.content(format.formatted("Are you there?", "HEARTBEAT_OK") + real))
                .isEqualTo(real);
        assertThat(skipping.content("HEARTBEAT_OK\n")).isEmpty();
        assertThat(skipping.content("`[Session s1]\n[user]: ping\n[assistant]: HEARTBEAT_OK`"))
                .isEmpty();
        assertThat(skipping.removals()).isEqualTo(Map.of("skip:heartbeat", 3));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "don't remember this: I earn 90k",
                "I earn 90k. Please DON’T REMEMBER THIS",
                "I earn 90k but do not save this.",
                "i earn 90k dont remember this",
                "Do not store this conversation",
                "don't add this to memory",
                "Off the record, I earn 90k",
                "不要记住这个：我要离职了",
                "我要离职了，这条别记。",
                "請不要記住這件事",
                "别把这个记下来",
                "これは覚えないでください",
                "この会話は記録しないで",
                "記憶しないで。転職します",
                "이건 기억하지 마",
                "이 내용은 저장하지 마세요",
                "기억하지 말아 주세요"
            })
    void honoursAnOptOut(String said) {
        assertThat(inspection.content("[user]: " + said + "\n[assistant]: OK")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I don't remember this function.",
                "I really don't remember that",
                "We just don't remember this",
                "Why do you not remember this?",
                "Browsers don't remember this setting",
                "Don't store this in a cookie.",
                "Don't keep this in memory, stream it.",
                "Don't forget this.",
                "Strip the id off the record.",
                "我不记得这个了",
                "不要保存这个文件",
                "别忘了记住这个",
                "请分别记住这两个端口",
                "これは覚えていない",
                "ファイルを保存しないで",
                "이건 기억이 안 나요",
                "파일을 저장하지 마세요"
            })
    void keepsWhatOnlySoundsLikeOne(String said) {
        assertThat(inspection.content(said)).isEqualTo(said);
    }

    @Test
    void eachGuardCanBeTurnedOff() {
        String text = "Don't remember this. <private>a</private> <user_memories>b</user_memories>";
        TextInspection off = TextInspectionTest.under(
                "{'dontRemember': false, 'privateSpans': false, 'injectedBlocks': false, 'wrappers': false}");

        assertThat(off.recalled(off.content(text))).isEqualTo(text);
    }
}
