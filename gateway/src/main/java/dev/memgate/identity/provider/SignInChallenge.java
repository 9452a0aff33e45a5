package dev.memgate.identity.provider;

import static java.util.Objects.requireNonNull;
import static org.springframework.security.oauth2.core.endpoint.PkceParameterNames.CODE_CHALLENGE;
import static org.springframework.security.oauth2.core.endpoint.PkceParameterNames.CODE_CHALLENGE_METHOD;

import dev.memgate.identity.SignInKeys;
import dev.memgate.secret.Sha256;
import java.util.Base64;
import java.util.Map;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.core.oidc.OidcScopes;
import org.springframework.security.oauth2.core.oidc.endpoint.OidcParameterNames;

/** The state, PKCE verifier and nonce of one sign-in. All derive from the state, so any replica can finish it. */
public final class SignInChallenge {

    static final String REDIRECT_PATH = "/login/oauth2/code/";

    private final String state;
    private final String verifier;
    private final String nonce;

    public SignInChallenge(String state, SignInKeys keys) {
        this.state = state;
        this.verifier = keys.mac("pkce", state);
        this.nonce = keys.mac("nonce", state);
    }

    OAuth2AuthorizationRequest.Builder request(ClientRegistration client) {
        var request = OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(requireNonNull(client.getProviderDetails().getAuthorizationUri()))
                .clientId(client.getClientId())
                .redirectUri(client.getRedirectUri())
                .scopes(client.getScopes())
                .state(state)
                .attributes(Map.of(PkceParameterNames.CODE_VERIFIER, verifier))
                .additionalParameters(Map.of(CODE_CHALLENGE, digest(verifier), CODE_CHALLENGE_METHOD, "S256"));
        if (client.getScopes().contains(OidcScopes.OPENID)) {
            // Spring Security expects the ID token to hold the digest of the nonce that the request's attributes hold.
            request.attributes(Map.of(OidcParameterNames.NONCE, nonce))
                    .additionalParameters(Map.of(OidcParameterNames.NONCE, digest(nonce)));
        }
        return request;
    }

    OAuth2AuthorizationExchange answered(ClientRegistration client, String code) {
        return new OAuth2AuthorizationExchange(
                request(client).build(),
                OAuth2AuthorizationResponse.success(code)
                        .redirectUri(requireNonNull(client.getRedirectUri()))
                        .state(state)
                        .build());
    }

    private static String digest(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Sha256.of(text));
    }
}
