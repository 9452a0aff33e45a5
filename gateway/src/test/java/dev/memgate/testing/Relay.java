package dev.memgate.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;

/** A TCP relay on loopback that a test can break, to put an outage between the gateway and a server. */
public final class Relay implements AutoCloseable {

    private enum State {
        PASSING,
        REFUSING,
        SWALLOWING
    }

    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile State state = State.PASSING;

    public Relay(String host, int port) throws IOException {
        this(ServerSocketFactory.getDefault(), host, port);
    }

    /** With a factory of TLS sockets, it puts TLS in front of a plain server. */
    public Relay(ServerSocketFactory sockets, String host, int port) throws IOException {
        listener = sockets.createServerSocket(0, 100, InetAddress.getLoopbackAddress());
        threads.execute(() -> accept(host, port));
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes every connection, and each new one. */
    public void refuse() {
        state = State.REFUSING;
        sockets.forEach(this::drop);
    }

    /** Keeps connections open and loses all that is sent on them, as a hung server or a dead network does. */
    public void swallow() {
        state = State.SWALLOWING;
    }

    public void pass() {
        state = State.PASSING;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        refuse();
        threads.shutdownNow();
    }

    private void accept(String host, int port) {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                if (state == State.REFUSING) {
                    client.close();
                    continue;
                }
                var server = new Socket(host, port);
                sockets.addAll(List.of(client, server));
                threads.execute(() -> copy(client, server));
                threads.execute(() -> copy(server, client));
            } catch (IOException e) {
                return;
            }
        }
    }

    private void copy(Socket from, Socket to) {
        byte[] buffer = new byte[16_384];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                if (state == State.PASSING) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        } catch (IOException e) {
            drop(from);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
