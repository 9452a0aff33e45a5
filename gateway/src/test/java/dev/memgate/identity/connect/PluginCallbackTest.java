package dev.memgate.identity.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.identity.IdentityError;
import dev.memgate.memory.Problem;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The addresses here are only ever compared as strings. None is resolved or fetched. */
class PluginCallbackTest {

    @ParameterizedTest
    @CsvSource({
        "http://localhost:19876/callback, ?",
        "http://127.0.0.1:41249/callback?state=22df9a8acc6acd7c, &",
        "http://LOCALHOST:65535/a/b.c?x=a%2Fb+c&y=, &",
        "http://[::1]:8000/callback, ?",
        "http://localhost, ?"
    })
    void aLoopbackAddressIsKeptAsItWas(String url, String joiner) {
        assertThat(PluginCallback.parse(url).with("sm_x", "https://memory.example"))
                .isEqualTo(url + joiner + "apikey=sm_x&api_url=https%3A%2F%2Fmemory.example");
    }

    static Stream<String> badAddresses() {
        Stream<String> hosts = Stream.of(
                        "other.example",
                        "localhost.other.example",
                        "127.0.0.1.other.example",
                        "other.example/localhost",
                        "localhost@other.example",
                        "localhost:80@other.example",
                        "other.example@localhost",
                        "user:password@127.0.0.1",
                        "other.example\\@localhost",
                        "localhost\\.other.example",
                        "other.example#@localhost",
                        "other.example?@localhost",
                        "localhost%2eother.example",
                        "localhost%00.other.example",
                        "localhost%09",
                        "%6cocalhost",
                        "localhost.",
                        "sub.localhost",
                        "xlocalhost",
                        "localhostx",
                        "local\thost",
                        "localho\u017Ft",
                        "\uFF4Cocalhost",
                        "l\u043Ecalhost",
                        "localhost\u3002other.example",
                        "127\u30020\u30020\u30021",
                        "127x0x0x1",
                        "127.0.0.2",
                        "127.0.0.11",
                        "127.1",
                        "0177.0.0.1",
                        "0x7f.0.0.1",
                        "2130706433",
                        "0",
                        "0.0.0.0",
                        "192.0.2.1",
                        "10.0.0.1",
                        "[::]",
                        "[::ffff:127.0.0.1]",
                        "[::1%25eth0]",
                        "[::1].other.example",
                        "[2001:db8::1]",
                        "::1",
                        "",
                        "/localhost",
                        " localhost",
                        "localhost;other.example",
                        "localhost,other.example")
                .flatMap(host ->
                        Stream.of("http://" + host + "/callback", "http://" + host + ":19876/callback?state=1"));
        Stream<String> schemes = Stream.of(
                        "",
                        "/",
                        "//",
                        "\\\\",
                        "http:",
                        "http:/",
                        "http:\\\\",
                        "http:/\\",
                        "https://",
                        "ftp://",
                        "ws://",
                        "file://",
                        "javascript://",
                        "data://",
                        "blob:http://",
                        "view-source:http://",
                        "vscode://",
                        " http://",
                        "\thttp://",
                        "ht\ntp://",
                        "http%3A//",
                        "http://other.example/?http://")
                .map(scheme -> scheme + "localhost:19876/callback");
        Stream<String> tails = Stream.of(
                        ":",
                        ":0",
                        ":080",
                        ":65536",
                        ":99999999999",
                        ":-1",
                        ":+80",
                        ":80a",
                        ":80:80",
                        ":\u0668\u0660",
                        ":80.other.example",
                        ":80/callback#fragment",
                        ":80/callback?state=1#",
                        ":80/a b",
                        ":80/a\\b",
                        ":80/callback\n",
                        ":80/callback\r\nSet-Cookie: a=b",
                        ":80/\"><script>",
                        ":80/?a='",
                        ":80/?a=%zz",
                        ":80/?a=1; script-src *",
                        ":80/?apikey=sm_x",
                        ":80/?state=1&API_KEY=sm_x",
                        ":80/?%61pikey=sm_x",
                        ":80/?api_url=http://other.example",
                        ":80/?api_base_url",
                        ":80/" + "a".repeat(600))
                .map(tail -> "http://localhost" + tail);
        return Stream.of(hosts, schemes, tails, Stream.of("", "/callback", "javascript:alert(1)"))
                .flatMap(all -> all);
    }

    @ParameterizedTest(name = "[{index}]")
    @MethodSource("badAddresses")
    void anyOtherIsRefused(String url) {
        assertThatThrownBy(() -> PluginCallback.parse(url), "%s", url)
                .isInstanceOfSatisfying(
                        Problem.class,
                        problem -> assertThat(problem.error()).isEqualTo(IdentityError.CALLBACK_REFUSED));
    }
}
