package dev.memgate.identity.oauth;

import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.memgate.http.FormFields;
import dev.memgate.input.JsonFields;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An OAuth client that sends what the plugins send. Changes are given as name, value, name, value. */
public record OAuthApp(Gateway gateway, String clientId) {
    static final String REDIRECT = "http://127.0.0.1:19876/callback";
    static final String STATE = "a b+c/&=";

    private static final CodeVerifier VERIFIER = new CodeVerifier();

    public static OAuthApp registered(Gateway gateway, String name) {
        return new OAuthApp(
                gateway,
                register(gateway, name, List.of(REDIRECT))
                        .expect(201)
                        .json()
                        .path("client_id")
                        .asString());
    }

    static Reply register(Gateway gateway, String name, List<String> redirects) {
        return gateway.anonymous()
                .post(
                        OAuthEndpoints.REGISTRATION,
                        Map.of(
                                "client_name",
                                name,
                                "software_id",
                                "claude-supermemory",
                                "redirect_uris",
                                redirects,
                                "token_endpoint_auth_method",
                                "none",
                                "grant_types",
                                List.of("authorization_code", "refresh_token"),
                                "response_types",
                                List.of("code"),
                                "scope",
                                "openid profile email offline_access"));
    }

    public Browser ask(Browser person, String... changes) {
        var query = Map.of(
                "redirect_uri", REDIRECT,
                "response_type", "code",
                "scope", "openid profile email offline_access",
                "code_challenge",
                        CodeChallenge.compute(CodeChallengeMethod.S256, VERIFIER)
                                .getValue(),
                "code_challenge_method", "S256",
                "state", STATE,
                "prompt", "consent");
        return person.open(AuthorizationPages.PATH + "?" + encode(query, changes));
    }

    /** The query with which the browser is sent back to the app. */
    static JsonFields answer(Browser person) {
        return FormFields.parse(URI.create(person.expect(303).location()).getRawQuery());
    }

    String code(Browser person, String... changes) {
        return answer(ask(person, changes).submit(AuthorizationPages.PATH, "machine", "laptop"))
                .text("code", 100);
    }

    Reply redeem(String code, String... changes) {
        var form = Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "code_verifier",
                VERIFIER.getValue(),
                "redirect_uri",
                REDIRECT);
        return gateway.anonymous().post(OAuthEndpoints.TOKEN, encode(form, changes));
    }

    public JsonNode logIn(Browser person) {
        return redeem(code(person)).expect(200).json();
    }

    public Reply refresh(JsonNode login, String... changes) {
        var form = Map.of(
                "grant_type",
                "refresh_token",
                "refresh_token",
                login.path("refresh_token").asString());
        return gateway.anonymous().post(OAuthEndpoints.TOKEN, encode(form, changes));
    }

    Reply revoke(String token) {
        return gateway.anonymous().post(OAuthEndpoints.REVOCATION, encode(Map.of("token", token)));
    }

    private String encode(Map<String, String> fields, String... changes) {
        var all = new LinkedHashMap<>(Map.of("client_id", clientId, "resource", gateway.url() + "/mcp"));
        all.putAll(fields);
        for (int i = 0; i < changes.length; i += 2) {
            all.put(changes[i], changes[i + 1]);
        }
        return Browser.encode(all);
    }
}
