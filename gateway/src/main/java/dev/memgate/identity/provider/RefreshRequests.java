package dev.memgate.identity.provider;

import java.util.Set;
import org.springframework.security.oauth2.client.endpoint.OAuth2RefreshTokenGrantRequest;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.OAuth2AccessToken;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.core.OAuth2RefreshToken;

/** How to ask a provider to renew a grant, and which answers mean that it will not. */
final class RefreshRequests {
    /** A refresh request must name an access token, which is never sent. */
    private static final OAuth2AccessToken NO_ACCESS_TOKEN =
            new OAuth2AccessToken(OAuth2AccessToken.TokenType.BEARER, "none", null, null);

    /** OAuth's own word, those of OpenID Connect that Entra also uses here, and GitHub's. */
    private static final Set<String> SIGN_IN_AGAIN = Set.of(
            OAuth2ErrorCodes.INVALID_GRANT,
            "interaction_required",
            "consent_required",
            "login_required",
            "bad_refresh_token");

    private RefreshRequests() {}

    static OAuth2RefreshTokenGrantRequest of(ClientRegistration client, String refreshToken) {
        return new OAuth2RefreshTokenGrantRequest(client, NO_ACCESS_TOKEN, new OAuth2RefreshToken(refreshToken, null));
    }

    /** Any other failure is an outage or a wrong setting, and says nothing about the person. */
    static boolean isRefusal(Throwable failure) {
        return failure instanceof OAuth2AuthorizationException refusal
                && SIGN_IN_AGAIN.contains(refusal.getError().getErrorCode());
    }
}
