package dev.memgate.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JsonReplyTest {

    @Test
    void aByteThatIsNotUtf8CostsOneCharacterAndNotTheReply() {
        assertThat(Json.reply("{\"memory\": \"café au lait\"}".getBytes(ISO_8859_1))
                        .path("memory")
                        .asString())
                .isEqualTo("caf\uFFFD au lait");
    }

    @Test
    void whatIsNotJsonOrIsNestedTooDeeplyIsMissing() {
        assertThat(Json.reply("<html>".getBytes(UTF_8)).isMissingNode()).isTrue();
        assertThat(Json.reply(("[".repeat(40) + "]".repeat(40)).getBytes(UTF_8)).isMissingNode())
                .isTrue();
    }
}
