package dev.memgate.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpServerTest {

    private static final String METRICS_TOKEN = "metrics-token-0123456789abcdef012345";

    private final Gateway gateway = Gateway.start(
            Map.of("MEMGATE_METRICS_TOKEN", METRICS_TOKEN + "\r\n", "SERVER_NETTY_IDLE_TIMEOUT", "3s"),
            TrialRoutes.class);

    @AfterAll
    void stop() {
        gateway.close();
    }

    @Test
    void servesMetricsToTheirTokenAlone() {
        Reply reply = gateway.client(METRICS_TOKEN).get("/metrics").expect(200);

        assertThat(reply.text())
                .contains("memgate_database_up 1.0", "r2dbc_pool_acquired_connections", "jvm_memory_used_bytes");
        assertProblem(gateway.anonymous().get("/metrics"), 401, "metrics_token_required");
        assertProblem(gateway.admin().get("/metrics"), 401, "metrics_token_required");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/metrics", "/actuator/prometheus"})
    void exposesNothingByDefault(String path) {
        assertProblem(Gateway.shared().anonymous().get(path), 404, "unknown_route");
    }

    @Test
    void answersAnUnknownPathInTheErrorShape() {
        assertProblem(gateway.anonymous().with("Accept", "text/html").post("/nowhere", "{}"), 404, "unknown_route");
    }

    @Test
    void answersACrashWithoutItsDetails() {
        Reply reply = gateway.anonymous().post("/trial/throw", "hunter2");

        assertProblem(reply, 500, "internal");
        assertThat(reply.text()).doesNotContain("hunter2", "Exception", "dev.memgate");
    }

    @Test
    void limitsHeadersAndUrls() {
        gateway.anonymous()
                .with("Cookie", "c=" + "x".repeat(30_000))
                .get("/livez")
                .expect(200);

        assertProblem(
                gateway.anonymous().with("Cookie", "c=" + "x".repeat(33_000)).get("/livez"), 431, "headers_too_large");
        assertProblem(gateway.anonymous().get("/" + "x".repeat(9_000)), 414, "url_too_long");
        Client tinyHeaders = gateway.anonymous();
        for (int i = 0; i < 201; i++) {
            tinyHeaders = tinyHeaders.with("h" + i, "v");
        }
        assertProblem(tinyHeaders.get("/livez"), 431, "headers_too_large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"GET /%zz HTTP/1.1", "GET /ns/%E0%A4%A HTTP/1.1", "GET", "GET / HTTP/1.1\r\nContent-Length: many"
            })
    void explainsARequestThatItCannotParse(String start) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream()
                    .write((start + "\r\nHost: localhost\r\nConnection: close\r\n\r\n").getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains(" 400 ", "\"code\":\"malformed_request\"");
        }
    }

    @Test
    void hangsUpOnSilenceAndOnHeadersThatTrickleIn() throws IOException {
        try (Socket silent = connect();
                Socket slow = connect()) {
            slow.getOutputStream().write("GET /livez HTTP/1.1\r\nX-Slow: ".getBytes(UTF_8));

            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> slow.getOutputStream().write('x'))
                            .isInstanceOf(SocketException.class));
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        }
    }

    private Socket connect() throws IOException {
        var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(gateway.url()).getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private static void assertProblem(Reply reply, int status, String code) {
        JsonNode body = reply.expect(status).json();
        assertThat(body.path("code").asString()).isEqualTo(code);
        assertThat(body.path("requestId").asString()).isNotEmpty().isEqualTo(reply.header("x-request-id"));
    }
}
