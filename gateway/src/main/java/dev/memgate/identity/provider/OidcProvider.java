package dev.memgate.identity.provider;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.memgate.http.FailureReports;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.input.Json;
import dev.memgate.team.IssuerAccount;
import java.time.Duration;
import java.util.Map;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthorizationCodeAuthenticationToken;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveRefreshTokenTokenResponseClient;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeReactiveAuthenticationManager;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.oidc.authentication.ReactiveOidcIdTokenDecoderFactory;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcReactiveOAuth2UserService;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.userinfo.DefaultReactiveOAuth2UserService;
import org.springframework.security.oauth2.core.OAuth2RefreshToken;
import org.springframework.security.oauth2.core.converter.ClaimTypeConverter;
import org.springframework.security.oauth2.core.endpoint.OAuth2AccessTokenResponse;
import org.springframework.security.oauth2.core.oidc.OidcIdToken;
import org.springframework.security.oauth2.core.oidc.endpoint.OidcParameterNames;
import org.springframework.security.oauth2.core.user.OAuth2User;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Any OpenID Connect provider. Spring Security redeems the code and checks the ID token, its nonce included. */
@Slf4j
final class OidcProvider implements IdentityProvider {

    static final String ID = "oidc";

    private static final String GOOGLE = "https://accounts.google.com";
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final ProviderSettings.Oidc settings;
    private final OidcDiscovery discovery;
    private final OidcReactiveOAuth2UserService users = new OidcReactiveOAuth2UserService();
    private final WebClientReactiveRefreshTokenTokenResponseClient refreshes =
            new WebClientReactiveRefreshTokenTokenResponseClient();
    private final OidcAuthorizationCodeReactiveAuthenticationManager logins;
    private final WebClient web;
    /** A decoder holds the provider's signing keys, so one is kept for as long as its discovery is. */
    private final Cache<ClientRegistration, ReactiveJwtDecoder> decoders =
            Caffeine.newBuilder().weakKeys().maximumSize(2).build();

    OidcProvider(ProviderSettings.Oidc settings, PublicUrl publicUrl, WebClient web) {
        this.settings = settings;
        this.web = web;
        this.discovery = new OidcDiscovery(settings, publicUrl, web);
        var userInfo = new DefaultReactiveOAuth2UserService();
        userInfo.setWebClient(web);
        users.setOauth2UserService(userInfo);
        refreshes.setWebClient(web);
        var codes = new WebClientReactiveAuthorizationCodeTokenResponseClient();
        codes.setWebClient(web);
        this.logins = new OidcAuthorizationCodeReactiveAuthenticationManager(codes, users);
        logins.setJwtDecoderFactory(this::decoder);
    }

    @Override
    public String issuer() {
        return discovery.issuer();
    }

    @Override
    public String label() {
        return "your company account";
    }

    @Override
    public Mono<String> authorizationUrl(SignInChallenge challenge) {
        Map<String, Object> extra = offlineAccess(discovery.issuer());
        return discovery
                .client()
                .map(client -> challenge.request(client).additionalParameters(given -> given.putAll(extra)))
                .map(request -> request.build().getAuthorizationRequestUri());
    }

    @Override
    public Mono<SignedIn> redeem(SignInChallenge challenge, String code) {
        return discovery
                .client()
                .flatMap(client -> logins.authenticate(
                        new OAuth2AuthorizationCodeAuthenticationToken(client, challenge.answered(client, code))))
                .timeout(PATIENCE)
                .cast(OAuth2LoginAuthenticationToken.class)
                .map(login ->
                        new SignedIn(account(requireNonNull(login.getPrincipal())), value(login.getRefreshToken())));
    }

    @Override
    public Mono<Renewed> renew(String grant) {
        return discovery.client().flatMap(client -> renew(client, grant));
    }

    private Mono<Renewed> renew(ClientRegistration client, String grant) {
        var request = RefreshRequests.of(client, grant);
        return refreshes
                .getTokenResponse(request)
                .timeout(PATIENCE)
                .single()
                .onErrorComplete(RefreshRequests::isRefusal)
                .flatMap(response -> {
                    String next = requireNonNullElse(value(response.getRefreshToken()), grant);
                    return account(client, response)
                            .map(account -> new Renewed(account, next))
                            .defaultIfEmpty(new Renewed(null, next));
                });
    }

    /** Never fails: the old refresh token may be spent by now, so the new one must be kept whatever else goes wrong. */
    private Mono<IssuerAccount> account(ClientRegistration client, OAuth2AccessTokenResponse response) {
        return Mono.justOrEmpty(response.getAdditionalParameters().get(OidcParameterNames.ID_TOKEN))
                .flatMap(idToken -> decoder(client).decode(idToken.toString()))
                .map(jwt ->
                        new OidcIdToken(jwt.getTokenValue(), jwt.getIssuedAt(), jwt.getExpiresAt(), jwt.getClaims()))
                .flatMap(idToken -> users.loadUser(new OidcUserRequest(client, response.getAccessToken(), idToken)))
                .map(this::account)
                .timeout(PATIENCE)
                .doOnError(failure ->
                        log.warn("A person's groups were left as they were: {}", FailureReports.describe(failure)))
                .onErrorComplete();
    }

    /** Google has no offline_access scope, and gives a refresh token only at a sign-in that has asked for consent. */
    static Map<String, Object> offlineAccess(String issuer) {
        return issuer.equals(GOOGLE) ? Map.of("access_type", "offline", "prompt", "consent") : Map.of();
    }

    private IssuerAccount account(OAuth2User user) {
        return new OidcClaims(Json.MAPPER.valueToTree(user.getAttributes())).toAccount(discovery.issuer(), settings);
    }

    private ReactiveJwtDecoder decoder(ClientRegistration client) {
        return decoders.get(client, this::newDecoder);
    }

    /** What Spring Security's factory makes, but that cannot be given a client with which to fetch the keys. */
    private ReactiveJwtDecoder newDecoder(ClientRegistration client) {
        var decoder = NimbusReactiveJwtDecoder.withJwkSetUri(
                        requireNonNull(client.getProviderDetails().getJwkSetUri()))
                .jwsAlgorithm(SignatureAlgorithm.RS256)
                .webClient(web)
                .build();
        decoder.setJwtValidator(JwtValidators.createDefaultWithValidators(new OidcIdTokenValidator(client)));
        decoder.setClaimSetConverter(
                new ClaimTypeConverter(ReactiveOidcIdTokenDecoderFactory.createDefaultClaimTypeConverters()));
        return decoder;
    }

    private static @Nullable String value(@Nullable OAuth2RefreshToken token) {
        return token == null ? null : token.getTokenValue();
    }
}
