package dev.memgate.admin.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.GatewayProcess;
import dev.memgate.testing.NodeScript;
import dev.memgate.testing.OldClient;
import dev.memgate.testing.Reply;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import tools.jackson.databind.JsonNode;

/** The admin UI as the jar serves it. The scripts fail on any error in the browser's console, a CSP violation included. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminUiIT {

    private static final String NO_BROWSER = "Install Chromium, or set CHROMIUM to the path of Chrome or Chromium";
    private static final Pattern LINK = Pattern.compile("http\\S+/auth/link\\S+");
    private static final Pattern NONCE = Pattern.compile("'nonce-(\\w+)'");

    private static final Path ROUTER = Path.of("../admin-ui/src/app/router.tsx");
    private static final Pattern ROUTED_PAGE = Pattern.compile(": (\\w+Page|NotFound)\\b");

    private static GatewayProcess gateway;

    @BeforeAll
    static void start() {
        gateway = GatewayProcess.start(Map.of("MEMGATE_OUTBOX_FIRST_CHECK", "100ms"));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    /** CI never skips: there, a missing browser fails the tests. */
    static boolean hasBrowser() {
        return System.getenv("CI") != null
                || System.getenv("CHROMIUM") != null
                || Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .flatMap(directory -> Stream.of("chromium", "chromium-browser", "google-chrome")
                                .map(name -> new File(directory, name)))
                        .anyMatch(File::exists);
    }

    private static JsonNode inBrowser(String name, String signInLink) {
        try (var script = new NodeScript(name, gateway.url())) {
            return script.with("CHROMIUM", System.getenv().getOrDefault("CHROMIUM", ""))
                    .run(gateway.url(), signInLink)
                    .expectSuccess()
                    .json();
        }
    }

    private static String linkIn(String output) {
        return LINK.matcher(output).results().findFirst().orElseThrow().group();
    }

    /** First, since it needs an empty gateway. */
    @Test
    @Order(1)
    @EnabledIf(value = "hasBrowser", disabledReason = NO_BROWSER)
    void anOperatorGetsFromFirstSignInThroughAnIncident() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> LINK.matcher(gateway.output()).find());

        assertThat(inBrowser("admin-ui-journey.js", linkIn(gateway.output())))
                .map(JsonNode::asString)
                .startsWith(
                        "first sign-in",
                        "make a team",
                        "pin a tag",
                        "find the machine that wrote a memory",
                        "revoke its token",
                        "quarantine and restore");
    }

    @Test
    @EnabledIf(value = "hasBrowser", disabledReason = NO_BROWSER)
    void anOwnerAndAMemberLookAfterAPool() {
        assertThat(inBrowser(
                        "admin-ui-notes.js", linkIn(gateway.run("admin-link").output())))
                .map(JsonNode::asString)
                .containsExactly(
                        "edit, conflict and restore",
                        "supersede",
                        "standing",
                        "publish and subscribe",
                        "share, flag and review",
                        "health");
    }

    @Test
    @EnabledIf(value = "hasBrowser", disabledReason = NO_BROWSER)
    @Tag("long")
    void anAdminSetsRetentionUnderAHold() {
        assertThat(inBrowser(
                        "admin-ui-retention.js",
                        linkIn(gateway.run("admin-link").output())))
                .map(JsonNode::asString)
                .containsExactly("hold", "read what it preserves", "retention", "lift");
    }

    @Test
    @EnabledIf(value = "hasBrowser", disabledReason = NO_BROWSER)
    void everyPageShowsMarkupAsTextAndPassesAxe() throws IOException {
        JsonNode result =
                inBrowser("admin-ui-pages.js", linkIn(gateway.run("admin-link").output()));

        assertThat(result.path("violations")).map(JsonNode::asString).isEmpty();
        assertThat(result.path("shownAsText"))
                .map(JsonNode::asString)
                .containsExactlyInAnyOrder("text", "tag", "source", "version", "machine", "reason", "person");
        assertThat(result.path("visited"))
                .map(JsonNode::asString)
                .filteredOn(page -> page.startsWith("/") && !page.endsWith("dialog"))
                .as("every route of router.tsx that has a page")
                .hasSize((int)
                        ROUTED_PAGE.matcher(Files.readString(ROUTER)).results().count());
        assertThat(result.path("serverPages").propertyNames()).containsExactlyInAnyOrderElementsOf(pageTemplates());
        assertThat(result.path("serverPages").values())
                .as("no other page turned out to be the error page")
                .containsOnlyOnce(result.at("/serverPages/error"));
    }

    @Test
    @EnabledIf(value = "hasBrowser", disabledReason = NO_BROWSER)
    @Tag("long")
    void anAdminBringsExistingMemoriesIn() {
        try (var upstream = FakeUpstream.start();
                var keyed = GatewayProcess.start(Map.of(
                        "MEMGATE_UPSTREAM_URL",
                        upstream.url(),
                        "MEMGATE_UPSTREAM_KEY",
                        FakeUpstream.KEY,
                        "MEMGATE_OUTBOX_FIRST_CHECK",
                        "100ms"));
                var script = new NodeScript("admin-ui-existing.js", keyed.url())) {
            new OldClient(upstream, "codex_user_0123456789abcdef").save("Ana's own");
            new OldClient(upstream, "repo_clean__0123456789abcdef").save("For everybody");
            new OldClient(upstream, "repo_mixed__0123456789abcdef")
                    .save("A project note")
                    .save("In confidence", Agent.TRANSCRIPT);
            keyed.admin()
                    .put("/api/teams/widgets", "{\"policy\": {\"store\": \"local\"}}")
                    .expect(200);
            keyed.admin().put("/api/teams/widgets/service-accounts/ana", "{}").expect(200);

            JsonNode steps = script.with("CHROMIUM", System.getenv().getOrDefault("CHROMIUM", ""))
                    .run(keyed.url(), linkIn(keyed.run("admin-link").output()))
                    .expectSuccess()
                    .json();

            assertThat(steps)
                    .map(JsonNode::asString)
                    .containsExactly("adopt and undo", "copy", "import and export", "move");
            assertThat(upstream.documentsContaining("From a file")).hasSize(1);
        }
    }

    @Test
    void aDeepLinkLeadsThroughSignInToAPageWithAStrictPolicy() {
        String path = "/ui/teams/a.b/pools/shared:x?q=a%20b";
        String signIn = gateway.anonymous().get(path).expect(303).header("Location");
        Browser browser = signedIn();

        Reply page = browser.open(signIn).expect(200).reply();

        assertThat(browser.url()).isEqualTo(gateway.url() + path);
        assertThat(page.header("Cache-Control")).isEqualTo("no-store");
        assertThat(page.header("Content-Security-Policy"))
                .startsWith("default-src 'none'; script-src 'self';")
                .doesNotContain("unsafe", "http", "data:", "*");
        assertThat(page.text()).contains(nonceOf(page)).doesNotContain("http:", "https:");
        assertThat(nonceOf(browser.open(path).reply())).isNotEqualTo(nonceOf(page));
    }

    @Test
    void assetsAreCachedForGoodAndAMissingOneIsNotThePage() {
        String script = signedIn().page().select("script[src]").attr("src");

        Reply plain = gateway.anonymous().get(script).expect(200);
        Reply packed = gateway.anonymous().with("Accept-Encoding", "gzip, br").get(script);

        assertThat(plain.header("Cache-Control")).contains("immutable");
        assertThat(plain.header("Content-Type")).contains("javascript");
        assertThat(plain.header("Content-Encoding")).isNull();
        assertThat(packed.header("Content-Encoding")).isEqualTo("gzip");
        gateway.anonymous().get("/ui/assets/gone.js").expect(404);
    }

    private static Browser signedIn() {
        String invitation = gateway.admin()
                .post(new Admin(gateway.admin()).team().path() + "/invitations", "{}")
                .json()
                .path("url")
                .asString();
        return new Browser(gateway.url()).open(invitation).submit("/auth/invitation", "name", "Ana");
    }

    private static String nonceOf(Reply page) {
        return NONCE.matcher(page.header("Content-Security-Policy"))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** The names of the templates that are whole pages. */
    private static List<String> pageTemplates() throws IOException {
        List<String> names = new ArrayList<>();
        try (var templates = Files.newDirectoryStream(Path.of("src/main/resources/pages"), "*.mustache")) {
            for (Path template : templates) {
                if (Files.readString(template).contains("<h1")) {
                    names.add(template.getFileName().toString().replace(".mustache", ""));
                }
            }
        }
        return names;
    }
}
