package dev.memgate.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.FormFields;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.input.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls the gateway as the administrator's browser does, and as agents do. */
@RequiredArgsConstructor
final class DemoClient {

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Pattern CSRF_FIELD = Pattern.compile("name=\"csrf\" value=\"([^\"]+)\"");

    /** Its message is for the operator. */
    static final class Failure extends RuntimeException {

        private static final long serialVersionUID = 1L;

        Failure(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    private final Map<String, String> cookies = new TreeMap<>();
    private final String origin;
    private String csrfToken = "";

    void requireGateway() {
        accepted(send(request("/v3/health")));
    }

    void signIn(String link) {
        Matcher field = CSRF_FIELD.matcher(
                browse(request(link.substring(origin.length()))).body());
        if (!field.find()) {
            throw new Failure("What answers at " + origin + " is not this gateway.", null);
        }
        csrfToken = field.group(1);
        submit("/auth/link", Map.of("code", parameter(link, "code")));
        csrfToken = api("GET", "/me", Map.of()).path("csrfToken").asString();
    }

    /** Consents to a token of the administrator's own. The redirect that carries it is read, not followed. */
    String connect(String team, String cli, String machine) {
        var form =
                Map.of("callback", "http://localhost:19876/callback", "client", cli, "team", team, "machine", machine);
        var headers = submit("/auth/connect", form).headers();
        return parameter(headers.firstValue("Location").orElseThrow(), "apikey");
    }

    private static String parameter(String url, String name) {
        return FormFields.parse(URI.create(url).getRawQuery()).text(name, 1000);
    }

    JsonNode api(String method, String path, Map<String, ?> body) {
        return Json.MAPPER.readTree(
                browse(json(method, "/api" + path, body).header(BrowserSessions.CSRF_HEADER, csrfToken))
                        .body());
    }

    /** A refusal is an answer too, since the samples include some. */
    JsonNode agent(String token, String source, String path, Map<String, ?> body) {
        HttpResponse<String> reply = send(json("POST", path, body)
                .header("Authorization", "Bearer " + token)
                .header("User-Agent", "memgate-demo")
                .header("x-sm-source", source));
        return Json.MAPPER.readTree((reply.statusCode() == 403 ? reply : accepted(reply)).body());
    }

    private HttpResponse<String> submit(String path, Map<String, String> fields) {
        var form = new StringJoiner("&").add("csrf=" + URLEncoder.encode(csrfToken, UTF_8));
        fields.forEach((name, value) -> form.add(name + "=" + URLEncoder.encode(value, UTF_8)));
        return browse(request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form.toString())));
    }

    private HttpResponse<String> browse(HttpRequest.Builder request) {
        if (!cookies.isEmpty()) {
            var header = new StringJoiner("; ");
            cookies.forEach((name, value) -> header.add(name + "=" + value));
            request.header("Cookie", header.toString());
        }
        HttpResponse<String> reply = accepted(send(request));
        for (String cookie : reply.headers().allValues("Set-Cookie")) {
            String[] pair = cookie.split(";", 2)[0].split("=", 2);
            cookies.put(pair[0], pair[1]);
        }
        return reply;
    }

    private HttpRequest.Builder json(String method, String path, Map<String, ?> body) {
        var content = HttpRequest.BodyPublishers.ofString(body.isEmpty() ? "" : Json.MAPPER.writeValueAsString(body));
        return request(path).header("Content-Type", "application/json").method(method, content);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin + path)).timeout(PATIENCE);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new Failure(
                    "No gateway answers at " + origin + ". Start it, then run this with the same settings.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("The demo was interrupted.", e);
        }
    }

    private static HttpResponse<String> accepted(HttpResponse<String> reply) {
        if (reply.statusCode() >= 400) {
            throw new Failure(
                    "The demo stopped: %s answered %d.".formatted(reply.uri().getPath(), reply.statusCode()), null);
        }
        return reply;
    }
}
