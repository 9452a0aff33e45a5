package dev.memgate.identity.provider;

import com.nimbusds.oauth2.sdk.TokenRequest;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.OAuth2HttpRequest;
import no.nav.security.mock.oauth2.http.OAuth2HttpResponse;
import no.nav.security.mock.oauth2.http.Route;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.springframework.boot.SpringApplication;

/** A gateway behind mock-oauth2-server, with a teams file that maps the provider's groups. Shared between tests. */
final class Company implements Route {

    static final String CLIENT_ID = "memgate";

    static final String SCIM_TOKEN = "scim-token-for-tests-0123456789abcdef";

    private static final String TEAMS = """
            admins:
              - group: platform
            teams:
              widgets:
                policy: {store: local}
                members:
                  - group: Widgets-Devs
                  - {group: widgets-leads, role: owner}
                  - {email: lead@example.com, role: owner}
                  - {subject: contractor-7, role: reader}
              gadgets:
                members:
                  - group: gadgets-devs
                  - group: kiosk
                  - {group: 5d0c6a52-7e1b-4c39-9a44-0f6b2d8e71c3, role: owner}
                  - email: rota@example.com
            """;

    private static Company shared;

    final Gateway gateway;
    final String origin;
    /** The path and body of every request to the provider. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final MockOAuth2Server server = new MockOAuth2Server(new OAuth2Config(true, null, null, true), this);
    private volatile OAuth2HttpResponse tokenFault;

    private Company() throws IOException {
        server.start(InetAddress.getLoopbackAddress(), 0);
        origin = "http://127.0.0.1:" + server.baseUrl().port();
        Path teams = Files.writeString(Files.createTempFile("teams", ".yaml"), TEAMS);
        gateway = Gateway.start(Map.of(
                "MEMGATE_OIDC_ISSUER",
                origin + "/default/",
                "MEMGATE_OIDC_CLIENT_ID",
                CLIENT_ID,
                "MEMGATE_OIDC_CLIENT_SECRET",
                "client-secret",
                "MEMGATE_SCIM_TOKEN",
                SCIM_TOKEN,
                "MEMGATE_CI_GITHUB_ISSUER",
                origin + "/github",
                "MEMGATE_CI_GITLAB_ISSUER",
                origin + "/gitlab/",
                "MEMGATE_OAUTH_REDIRECTS",
                "https://agents.example/callback, app://memory/callback",
                "MEMGATE_CONTACT",
                "#memory-help",
                "MEMGATE_TEAMS_FILE",
                teams.toString()));
        Files.delete(teams);
    }

    static synchronized Company shared() {
        if (shared == null) {
            try {
                shared = new Company();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            SpringApplication.getShutdownHandlers().add(shared.server::shutdown);
            SpringApplication.getShutdownHandlers().add(shared.gateway::deleteHome);
        }
        return shared;
    }

    Browser browser() {
        return new Browser(gateway.url(), origin);
    }

    Browser signIn(String subject, Map<String, ?> claims) {
        return logIn(browser().open("/auth/provider"), subject, claims);
    }

    /** Fills in the provider's page. */
    Browser logIn(Browser atProvider, String subject, Map<String, ?> claims) {
        nextToSignInHas(claims);
        return atProvider.post(atProvider.url(), Map.of("username", subject));
    }

    /** The claims are read again at each refresh, so a test may change them. */
    void nextToSignInHas(Map<String, ?> claims) {
        server.enqueueCallback(new DefaultOAuth2TokenCallback("default") {
            @Override
            public Map<String, Object> addClaims(TokenRequest request) {
                return new HashMap<>(claims);
            }
        });
    }

    /** A token that one of the provider's issuers has signed, as a CI platform would for a job. */
    String sign(String issuer, Map<String, Object> claims, Duration lifetime) {
        return server.anyToken(HttpUrl.get(origin + "/" + issuer), claims, lifetime)
                .serialize();
    }

    /** Makes one person's recheck due, and runs it. */
    void recheck(String personId) {
        gateway.sql(
                "UPDATE provider_grant SET checked_at = now() - interval '16 minutes' WHERE member_id = ?::uuid",
                personId);
        gateway.bean(LeaverChecks.class).run().block();
    }

    /** As {@link #recheck}, while the token endpoint answers with an error. */
    void recheckAgainst(int status, String error, String personId) {
        tokenFault = new OAuth2HttpResponse(
                Headers.of("Content-Type", "application/json"), status, "{\"error\": \"" + error + "\"}", null);
        try {
            recheck(personId);
        } finally {
            tokenFault = null;
        }
    }

    @Override
    public boolean match(OAuth2HttpRequest request) {
        requests.add(request.getUrl().encodedPath() + " " + request.getBody());
        return tokenFault != null && request.getUrl().encodedPath().endsWith("/token");
    }

    @Override
    public OAuth2HttpResponse invoke(OAuth2HttpRequest request) {
        return tokenFault;
    }
}
