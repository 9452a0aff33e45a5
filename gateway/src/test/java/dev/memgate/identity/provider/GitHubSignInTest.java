package dev.memgate.identity.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.memgate.http.FormFields;
import dev.memgate.identity.Admission;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Against a stand-in for GitHub Enterprise Server, whose routes are those of github.com under /api/v3. */
class GitHubSignInTest {

    private volatile int apiStatus = 200;

    /** How many expiring tokens have been given. While this is 0, tokens do not expire. */
    private final AtomicInteger generation = new AtomicInteger();

    private volatile String goodAccessToken = "gho_example";

    @Test
    void organisationsAndTeamsAreGroupsAndARevokedAuthorisationEndsAccess(@TempDir Path directory) throws IOException {
        HttpServer github = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        github.createContext("/", this::answer);
        github.start();
        String origin = "http://127.0.0.1:" + github.getAddress().getPort();
        Path teams = Files.writeString(directory.resolve("teams.yaml"), """
                auditors: [{email: ana@example.com}]
                admins: [{email: unverified@example.com}]
                teams:
                  everyone: {members: [{group: acme, role: reader}]}
                  widgets: {members: [{group: acme/team-104}]}
                """);
        try (var gateway = Gateway.start(Map.of(
                "MEMGATE_GITHUB_URL",
                origin,
                "MEMGATE_GITHUB_CLIENT_ID",
                "id",
                "MEMGATE_GITHUB_CLIENT_SECRET",
                "secret",
                "MEMGATE_TEAMS_FILE",
                teams.toString()))) {
            Browser browser =
                    new Browser(gateway.url(), origin).open("/auth/provider").expect(200);
            String token = browser.connect("codex", "laptop");

            JsonNode person = gateway.admin().get("/api/people").json().at("/people/0");
            assertThat(person.path("subject").asString()).isEqualTo("583231");
            assertThat(person.path("organisationRoles").toString()).isEqualTo("[\"auditor\"]");
            assertThat(person.path("teams").findValuesAsString("name")).containsExactly("everyone", "widgets");
            assertThat(gateway.sql("SELECT * FROM provider_grant").toString()).doesNotContain("gho_");

            recheck(gateway, 403);
            assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
            recheck(gateway, 401);
            assertThat(Admission.on(gateway, token)).isEqualTo("sign_in_lapsed");

            apiStatus = 200;
            generation.set(1);
            browser.open("/auth/provider").expect(200);
            recheck(gateway, 200);
            assertThat(generation)
                    .as("the refresh token waits while the access token works")
                    .hasValue(2);
            for (int status : List.of(200, 503, 200)) {
                goodAccessToken = "none: it has expired";
                recheck(gateway, status);
                assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
            }
            assertThat(generation).hasValue(5);
            goodAccessToken = "none: the person has revoked the app";
            generation.incrementAndGet();
            recheck(gateway, 200);
            assertThat(Admission.on(gateway, token)).isEqualTo("sign_in_lapsed");

            apiStatus = 503;
            assertThat(browser.open("/auth/provider").expect(502).text()).contains("did not answer");
        } finally {
            github.stop(0);
        }
    }

    private void recheck(Gateway gateway, int status) {
        apiStatus = status;
        gateway.sql("UPDATE provider_grant SET checked_at = now() - interval '1 hour'");
        gateway.bean(LeaverChecks.class).run().block();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        JsonFields query =
                FormFields.parse(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
        if (path.equals("/login/oauth/authorize")) {
            exchange.getResponseHeaders()
                    .set("Location", query.text("redirect_uri", 100) + "?code=c&state=" + query.text("state", 100));
            send(exchange, 302, Map.of());
        } else if (path.equals("/login/oauth/access_token")) {
            JsonFields form =
                    FormFields.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            send(exchange, 200, tokens(form));
        } else {
            boolean known = ("Bearer " + goodAccessToken)
                    .equals(exchange.getRequestHeaders().getFirst("Authorization"));
            send(exchange, known ? apiStatus : 401, api(path, query.integer("page", 1, 100, 1)));
        }
    }

    /** GitHub's errors come with a 200. */
    private Map<String, Object> tokens(JsonFields form) {
        if (!"secret".equals(form.optionalText("client_secret", 100))) {
            return Map.of("error", "incorrect_client_credentials");
        }
        if (!form.has("code_verifier") && !("ghr_" + generation).equals(form.optionalText("refresh_token", 100))) {
            return Map.of("error", "bad_refresh_token");
        }
        if (generation.get() == 0) {
            return Map.of("access_token", goodAccessToken, "token_type", "bearer", "scope", "read:org,user:email");
        }
        goodAccessToken = "gho_" + generation.incrementAndGet();
        return Map.of(
                "access_token",
                goodAccessToken,
                "token_type",
                "bearer",
                "expires_in",
                28_800,
                "refresh_token",
                "ghr_" + generation);
    }

    private static Object api(String path, int page) {
        return switch (path) {
            case "/api/v3/user" -> Map.of("id", 583231, "login", "ana");
            case "/api/v3/user/emails" ->
                List.of(
                        Map.of("email", "unverified@example.com", "primary", false, "verified", false),
                        Map.of("email", "ana@example.com", "primary", true, "verified", true));
            case "/api/v3/user/orgs" -> List.of(Map.of("login", "Acme"));
            case "/api/v3/user/teams" ->
                IntStream.range(0, 105)
                        .skip((page - 1) * 100L)
                        .limit(100)
                        .mapToObj(i -> Map.of("slug", "team-" + i, "organization", Map.of("login", "Acme")))
                        .toList();
            default -> throw new IllegalArgumentException(path);
        };
    }

    private static void send(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] json = Json.MAPPER.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, json.length);
        try (exchange) {
            exchange.getResponseBody().write(json);
        }
    }
}
