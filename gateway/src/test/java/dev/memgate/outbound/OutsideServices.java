package dev.memgate.outbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.memgate.input.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** One loopback server that stands in for an OpenID provider, a CI issuer, GitHub, an audit collector and an OTLP collector. */
final class OutsideServices implements AutoCloseable {
    static final String HOST = "services.corp.test";
    static final String ORIGIN = "https://" + HOST;

    /** The body has one character for each byte. */
    record Received(String path, String authorization, String body, int status) {}

    final List<Received> received = new CopyOnWriteArrayList<>();
    volatile int sinkStatus = 200;
    volatile String nonce = "";
    volatile boolean gitHubTokenExpired;

    private final RSAKey key = new RSAKeyGenerator(2048).keyID("one").generate();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    OutsideServices() throws IOException, JOSEException {
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<Received> at(String path) {
        return received.stream().filter(request -> request.path().equals(path)).toList();
    }

    @SuppressWarnings("JavaUtilDate") // Nimbus takes no other.
    String sign(String audience, Map<String, String> more) {
        var claims = new JWTClaimsSet.Builder()
                .issuer(ORIGIN)
                .subject("ana")
                .audience(audience)
                .jwtID(UUID.randomUUID().toString())
                .issueTime(Date.from(Instant.now()))
                .expirationTime(Date.from(Instant.now().plusSeconds(300)));
        more.forEach(claims::claim);
        var token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("one").build(), claims.build());
        try {
            token.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        int status = path.equals("/audit") ? sinkStatus : path.startsWith("/api/v3") && gitHubTokenExpired ? 401 : 200;
        received.add(new Received(
                path,
                String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")),
                new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1),
                status));
        byte[] json = Json.MAPPER.writeValueAsBytes(reply(path));
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, json.length);
        try (exchange) {
            exchange.getResponseBody().write(json);
        }
    }

    private Object reply(String path) {
        return switch (path) {
            case "/.well-known/openid-configuration" ->
                Map.of(
                        "issuer",
                        ORIGIN,
                        "authorization_endpoint",
                        ORIGIN + "/authorize",
                        "token_endpoint",
                        ORIGIN + "/token",
                        "userinfo_endpoint",
                        ORIGIN + "/userinfo",
                        "jwks_uri",
                        ORIGIN + "/keys",
                        "subject_types_supported",
                        List.of("public"));
            case "/keys" -> new JWKSet(key.toPublicJWK()).toJSONObject();
            case "/token", "/login/oauth/access_token" ->
                Map.of(
                        "access_token",
                        "access",
                        "token_type",
                        "bearer",
                        "refresh_token",
                        "refresh",
                        "scope",
                        "openid profile",
                        "id_token",
                        sign("memgate", Map.of("nonce", nonce)));
            case "/userinfo", "/api/v3/user" -> Map.of("sub", "ana", "name", "Ana", "id", 7, "login", "ana");
            default -> List.of();
        };
    }
}
