package dev.memgate.identity.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.common.contenttype.ContentType;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientInformation;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.client.RegistrationError;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.TokenTypeURI;
import com.nimbusds.oauth2.sdk.token.Tokens;
import com.nimbusds.oauth2.sdk.tokenexchange.TokenExchangeGrant;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.FormFields;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Token;
import dev.memgate.identity.browser.StrangerThrottle;
import dev.memgate.identity.ci.CiSettings;
import dev.memgate.identity.ci.JobTokenExchange;
import dev.memgate.identity.connect.OAuthErrors;
import dev.memgate.identity.connect.TokenConsents;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The client's side of OAuth: registration (RFC 7591), tokens and revocation (RFC 7009). Every client is public. */
@RestController
@RequiredArgsConstructor
class OAuthEndpoints {
    static final String REGISTRATION = "/auth/oauth/register";
    static final String TOKEN = "/auth/oauth/token";
    static final String REVOCATION = "/auth/oauth/revoke";

    private static final int MAX_BODY_BYTES = 16 * 1024;

    private final OAuthLogins logins;
    private final JobTokenExchange jobs;
    private final CiSettings ci;
    private final OAuthDiscovery discovery;
    private final OAuthSettings settings;
    private final StrangerThrottle throttle;
    private final AuditLog audit;
    private final Clock clock;

    @PostMapping(REGISTRATION)
    Mono<Void> register(ServerWebExchange exchange) {
        return serve(
                exchange,
                201,
                body -> Mono.just(register(Json.body(body.getBytes(UTF_8))).toJSONObject()));
    }

    @PostMapping(TOKEN)
    Mono<Void> token(ServerWebExchange exchange) {
        return serve(
                exchange,
                200,
                body -> grant(RequestOrigin.of(exchange), tokenRequest(body)).map(AccessTokenResponse::toJSONObject));
    }

    @PostMapping(REVOCATION)
    Mono<Void> revoke(ServerWebExchange exchange) {
        return serve(
                exchange,
                200,
                body -> logins.revoke(
                                RequestOrigin.of(exchange),
                                FormFields.parse(body)
                                        .text("token", MAX_BODY_BYTES)
                                        .strip())
                        .thenReturn(Map.of()));
    }

    /** Cursor asks for several redirects at once, so those that are not allowed are left out and the rest are kept. */
    private ClientInformation register(JsonFields asked) {
        List<String> redirects = asked.texts("redirect_uris", MAX_BODY_BYTES, MAX_BODY_BYTES).stream()
                .distinct()
                .filter(settings::allows)
                .toList();
        if (redirects.isEmpty()) {
            throw new OAuthRefusal(
                    RegistrationError.INVALID_REDIRECT_URI,
                    "A redirect must be a plain http://localhost or http://127.0.0.1 address, or be listed in MEMGATE_OAUTH_REDIRECTS.");
        }
        var client = OAuthClient.register(asked.optionalText("client_name", MAX_BODY_BYTES), redirects);
        if (redirects.size() > OAuthClient.MAX_REDIRECTS || client.id().length() > OAuthClient.MAX_ID_LENGTH) {
            throw new OAuthRefusal(
                    RegistrationError.INVALID_CLIENT_METADATA, "The redirects are too many or too long.");
        }
        var granted = new ClientMetadata();
        granted.setName(client.name());
        granted.setRedirectionURIs(redirects.stream().map(URI::create).collect(Collectors.toSet()));
        granted.setGrantTypes(Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN));
        granted.setResponseTypes(Set.of(ResponseType.CODE));
        granted.setTokenEndpointAuthMethod(ClientAuthenticationMethod.NONE);
        return new ClientInformation(new ClientID(client.id()), granted);
    }

    private Mono<AccessTokenResponse> grant(RequestOrigin origin, TokenRequest request) {
        discovery.requireOwn(request.getResources());
        String clientId = Objects.toString(request.getClientID(), "");
        if (request.getAuthorizationGrant() instanceof AuthorizationCodeGrant code) {
            return logins.redeem(origin, clientId, client(clientId), code).map(this::response);
        }
        if (request.getAuthorizationGrant() instanceof RefreshTokenGrant refresh) {
            client(clientId);
            return logins.refresh(origin, clientId, refresh.getRefreshToken().getValue())
                    .map(this::response);
        }
        if (request.getAuthorizationGrant() instanceof TokenExchangeGrant trade && ci.isOn()) {
            String cli = Stream.ofNullable(request.getCustomParameter("cli"))
                    .flatMap(List::stream)
                    .findFirst()
                    .orElse("ci");
            return jobs.exchange(origin, trade.getSubjectToken().getValue().strip(), clientId, TokenConsents.cli(cli))
                    .map(issued ->
                            new AccessTokenResponse(new Tokens(bearer(issued, TokenTypeURI.ACCESS_TOKEN), null)));
        }
        throw new OAuthRefusal(OAuth2Error.UNSUPPORTED_GRANT_TYPE, "The gateway's metadata lists the grant types.");
    }

    private static OAuthClient client(String id) {
        return OAuthClient.ofId(id)
                .orElseThrow(() -> new OAuthRefusal(
                        OAuth2Error.INVALID_CLIENT, "Send the client_id of a registration, and no secret."));
    }

    private AccessTokenResponse response(OAuthLogins.Granted granted) {
        return new AccessTokenResponse(
                new Tokens(bearer(granted.access(), null), new RefreshToken(granted.refreshToken())));
    }

    private BearerAccessToken bearer(Token.Issued issued, @Nullable TokenTypeURI type) {
        long seconds = Duration.between(clock.instant(), issued.expiresAt()).toSeconds();
        return new BearerAccessToken(issued.secret(), Math.max(1, seconds), null, type);
    }

    private static TokenRequest tokenRequest(String body) {
        // Nimbus takes a broken percent escape for a fault of its caller's.
        FormFields.parse(body);
        var request = new HTTPRequest(HTTPRequest.Method.POST, URI.create("https://memgate.invalid" + TOKEN));
        request.setEntityContentType(ContentType.APPLICATION_URLENCODED);
        request.setBody(body);
        try {
            return TokenRequest.parse(request);
        } catch (ParseException malformed) {
            throw OAuthRefusal.of(malformed);
        }
    }

    private Mono<Void> serve(
            ServerWebExchange exchange, int status, Function<String, Mono<? extends Map<String, ?>>> endpoint) {
        return Mono.fromRunnable(() -> throttle.admit(exchange))
                .then(RequestBodies.read(exchange.getRequest(), MAX_BODY_BYTES))
                .map(bytes -> new String(bytes, UTF_8).replace("\uFEFF", "").strip())
                .flatMap(endpoint)
                .flatMap(body -> HttpReplies.json(exchange, status, body))
                .onErrorResume(failure -> refuse(exchange, failure));
    }

    /** An outage must never read as {@code invalid_grant}, at which a client throws its login away. */
    private Mono<Void> refuse(ServerWebExchange exchange, Throwable failure) {
        if (failure instanceof OAuthRefusal refusal) {
            ErrorObject error = refusal.error();
            audit.countUnauthenticated(RequestOrigin.of(exchange), error.getCode());
            return HttpReplies.json(exchange, 400, error.toJSONObject());
        }
        return OAuthErrors.send(exchange, failure);
    }
}
