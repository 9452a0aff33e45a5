package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** A request on a loopback socket of its own, for a client that stalls, does not read, or hangs up. */
public final class RawRequest implements AutoCloseable {

    private final Socket socket = new Socket();

    private RawRequest() {}

    /** Sends the headers, which promise a body of this length. */
    public static RawRequest open(String origin, String route, String headers, int length) throws IOException {
        var request = new RawRequest();
        request.socket.setReceiveBufferSize(4096);
        request.socket.setSoTimeout(120_000);
        request.socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(origin).getPort()));
        return request.send("%s HTTP/1.1\r\nHost: gateway\r\n%s\r\nContent-Length: %d\r\n\r\n"
                .formatted(route, headers, length)
                .getBytes(UTF_8));
    }

    public static String bearer(String token) {
        return "Authorization: Bearer " + token;
    }

    public static String session(Browser browser) {
        return "Cookie: %s\r\nX-CSRF-Token: %s"
                .formatted(
                        browser.reply().header("Set-Cookie").split(";", 2)[0],
                        browser.me().path("csrfToken").asString());
    }

    public RawRequest send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    public boolean isAnswered() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    /** Reads to the end of the next reply's head, and no further. */
    public int status() throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = socket.getInputStream().read();
            if (next < 0) {
                throw new EOFException(head.toString());
            }
            head.append((char) next);
        }
        return Integer.parseInt(head.substring(head.lastIndexOf("HTTP/1.")).split(" ", 3)[1]);
    }

    /** Reads until the gateway closes the connection. */
    public String rest() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
