package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.identity.oauth.OAuthApp;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An OAuth login by somebody who has yet to sign in, for an app at an address that the operator has listed. */
class OAuthSignInTest {
    private final Company company = Company.shared();

    @ParameterizedTest
    @CsvSource({"https://agents.example/callback, https://agents.example", "app://memory/callback, app:"})
    void theProviderLeadsBackToConsentWhichNamesTheAddress(String redirect, String formTarget) {
        String clientId = company.gateway
                .anonymous()
                .post("/auth/oauth/register", Map.of("redirect_uris", List.of(redirect)))
                .expect(201)
                .json()
                .path("client_id")
                .asString();
        Browser atProvider = new OAuthApp(company.gateway, clientId).ask(company.browser(), "redirect_uri", redirect);

        Browser consent = company.logIn(atProvider, Admin.unique("subject"), Map.of("groups", List.of("widgets-devs")));

        assertThat(consent.expect(200).text()).contains("The login goes to " + redirect);
        assertThat(consent.reply().header("Content-Security-Policy")).endsWith("form-action 'self' " + formTarget);
        assertThat(consent.submit("/auth/oauth/authorize").expect(303).location())
                .startsWith(redirect + "?")
                .contains("code=");
    }
}
