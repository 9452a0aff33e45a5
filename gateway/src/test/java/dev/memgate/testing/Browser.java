package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.http.FormFields;
import java.net.URI;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;
import tools.jackson.databind.JsonNode;

/**
 * As much of a browser as the sign-in pages need: cookies, forms and redirects. It talks only to the origins that it is
 * given, and stops at a redirect to any other, whose address is then in {@link #location}.
 */
public final class Browser {

    private final List<String> origins;
    private final Map<String, String> cookies = new TreeMap<>();
    private String url;
    private Reply reply;

    /** The first origin is the gateway's. */
    public Browser(String... origins) {
        this.origins = List.of(origins);
        this.url = origins[0] + "/";
    }

    /** Takes a path on the gateway, or a whole address. */
    public Browser open(String address) {
        return send("GET", address.startsWith("/") ? origins.get(0) + address : address, null);
    }

    /** Submits the page's form with that action, after setting the fields given as name, value, name, value. */
    public Browser submit(String action, String... changes) {
        return post(action, form(action), changes);
    }

    /** What the page's first form with that action would send. */
    public Map<String, String> form(String action) {
        FormElement form = page().expectForm("form[action='%s'], form:has([formaction='%1$s'])".formatted(action));
        var fields = new LinkedHashMap<String, String>();
        form.formData().forEach(field -> fields.put(field.key(), field.value()));
        return fields;
    }

    public Browser post(String address, Map<String, String> form, String... changes) {
        var fields = new LinkedHashMap<>(form);
        for (int i = 0; i < changes.length; i += 2) {
            fields.put(changes[i], changes[i + 1]);
        }
        return send("POST", URI.create(url).resolve(address).toString(), encode(fields));
    }

    public static String encode(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private Browser send(String method, String address, String body) {
        String origin = originOf(address);
        assertThat(origin).as("an origin of this test for %s", address).isNotNull();
        url = address;
        reply = withCookies(origin)
                .with("Content-Type", "application/x-www-form-urlencoded")
                .send(method, address.substring(origin.length()), body);
        for (String cookie : reply.headers("Set-Cookie")) {
            String[] pair = cookie.split(";", 2)[0].split("=", 2);
            cookies.put(pair[0], pair[1]);
        }
        return location() != null && originOf(location()) != null ? send("GET", location(), null) : this;
    }

    private String originOf(String address) {
        return origins.stream()
                .filter(origin -> address.startsWith(origin + "/"))
                .findFirst()
                .orElse(null);
    }

    /** A client that sends this browser's cookies and nothing else, as a page of another site could make it do. */
    public Client withCookies(String origin) {
        var client = new Client(origin, null);
        String header = cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; "));
        return header.isEmpty() ? client : client.with("Cookie", header);
    }

    /** A client for {@code /api}, with the CSRF token, as the admin UI has. */
    public Client api() {
        return withCookies(origins.get(0))
                .with("X-CSRF-Token", me().path("csrfToken").asString());
    }

    public JsonNode me() {
        return withCookies(origins.get(0)).get("/api/me").expect(200).json();
    }

    public String id() {
        return me().path("id").asString();
    }

    /** Goes through a plugin's login without the plugin, and gives the token. */
    public String connect(String cli, String machine) {
        open("/auth/connect?" + encode(Map.of("callback", "http://localhost:19876/callback", "client", cli)));
        submit("/auth/connect", "machine", machine).expect(303);
        return FormFields.parse(URI.create(location()).getRawQuery()).text("apikey", 100);
    }

    public Browser expect(int status) {
        reply.expect(status);
        return this;
    }

    public Reply reply() {
        return reply;
    }

    public String url() {
        return url;
    }

    public String location() {
        String location = reply.header("Location");
        return location == null ? null : URI.create(url).resolve(location).toString();
    }

    public Document page() {
        return Jsoup.parse(reply.text(), url);
    }

    public String text() {
        return page().text();
    }
}
