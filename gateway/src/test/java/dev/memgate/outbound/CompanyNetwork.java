package dev.memgate.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.littleshoot.proxy.HttpProxyServer;
import org.littleshoot.proxy.ProxyAuthenticator;
import org.littleshoot.proxy.impl.DefaultHttpProxyServer;

/**
 * LittleProxy, with a password, before loopback servers that have a private certificate. Their names are made up, and only
 * the proxy knows them, so a call that arrives has come through it. It connects to nothing else.
 */
final class CompanyNetwork implements AutoCloseable {
    private static final String STORE_PASSWORD = "made-up";

    final Path caFile;
    /** The host of each tunnel that the proxy was asked for. */
    final List<String> tunnels = new CopyOnWriteArrayList<>();

    private final Map<String, Relay> hosts = new ConcurrentHashMap<>();
    private final SSLContext tls = SSLContext.getInstance("TLS");
    private final HttpProxyServer proxy;

    CompanyNetwork(Path directory) throws IOException, GeneralSecurityException {
        Path store = directory.resolve("server.p12");
        var keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD));
        Collections.addAll(
                keytool, "-genkeypair -alias server -keyalg EC -dname CN=corp -ext san=dns:*.corp.test".split(" "));
        assertThat(new ProcessBuilder(keytool).start().onExit().join().exitValue())
                .isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, STORE_PASSWORD.toCharArray());
        tls.init(managers.getKeyManagers(), null, null);
        // As a Windows editor would save it.
        caFile = Files.writeString(
                directory.resolve("ca.pem"),
                "\uFEFF-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----\r\n"
                        .formatted(Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate("server").getEncoded())));

        proxy = DefaultHttpProxyServer.bootstrap()
                .withAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .withProxyAlias("proxy")
                .withServerResolver(this::resolve)
                .withProxyAuthenticator(new ProxyAuthenticator() {
                    @Override
                    public boolean authenticate(String user, String password) {
                        return user.equals("gateway") && password.equals("p@ss+word");
                    }

                    @Override
                    public String getRealm() {
                        return "corp";
                    }
                })
                .start();
    }

    String proxyUrl() {
        return "http://gateway:p%40ss+word@127.0.0.1:"
                + proxy.getListenAddress().getPort();
    }

    /** Gives the https origin under which the proxy now reaches a plain server. */
    String publish(String host, String loopbackUrl) throws IOException {
        hosts.put(
                host,
                new Relay(
                        tls.getServerSocketFactory(),
                        "127.0.0.1",
                        URI.create(loopbackUrl).getPort()));
        return "https://" + host;
    }

    @Override
    public void close() throws IOException {
        proxy.abort();
        for (Relay relay : hosts.values()) {
            relay.close();
        }
    }

    private InetSocketAddress resolve(String host, int port) throws UnknownHostException {
        tunnels.add(host);
        Relay relay = hosts.get(host);
        if (relay == null) {
            throw new UnknownHostException(host);
        }
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), relay.port());
    }
}
