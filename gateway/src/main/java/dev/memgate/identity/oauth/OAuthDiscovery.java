package dev.memgate.identity.oauth;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.ci.CiSettings;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Tells clients where to log in (RFC 9728) and how (RFC 8414). */
@RestController
@RequiredArgsConstructor
public class OAuthDiscovery {
    /** Only the issuer's name lies under {@code /api}, where the plugins expect it. Nothing is served there. */
    private static final String ISSUER = "/api/auth";

    private static final String MCP = "/mcp";
    private static final String RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
    private static final String SERVER_METADATA = "/.well-known/oauth-authorization-server";

    private record ProtectedResource(
            String resource,
            @JsonProperty("resource_name") String name,
            @JsonProperty("authorization_servers") List<String> servers,
            @JsonProperty("bearer_methods_supported") List<String> methods) {}

    private final PublicUrl publicUrl;
    private final CiSettings ci;

    @GetMapping(RESOURCE_METADATA)
    Mono<Void> gateway(ServerWebExchange exchange) {
        return describe(exchange, publicUrl.origin());
    }

    @GetMapping(RESOURCE_METADATA + MCP)
    Mono<Void> mcp(ServerWebExchange exchange) {
        return describe(exchange, publicUrl.origin() + MCP);
    }

    /** Claude Code's plugin asks at the first path, and clients that follow the RFC at the second. */
    @GetMapping({SERVER_METADATA, SERVER_METADATA + ISSUER})
    Mono<Void> server(ServerWebExchange exchange) {
        var metadata = new AuthorizationServerMetadata(issuer());
        metadata.setAuthorizationEndpointURI(at(AuthorizationPages.PATH));
        metadata.setTokenEndpointURI(at(OAuthEndpoints.TOKEN));
        metadata.setRegistrationEndpointURI(at(OAuthEndpoints.REGISTRATION));
        metadata.setRevocationEndpointURI(at(OAuthEndpoints.REVOCATION));
        metadata.setResponseTypes(List.of(ResponseType.CODE));
        metadata.setResponseModes(List.of(ResponseMode.QUERY));
        metadata.setGrantTypes(
                Stream.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN, GrantType.TOKEN_EXCHANGE)
                        .filter(type -> ci.isOn() || !type.equals(GrantType.TOKEN_EXCHANGE))
                        .toList());
        metadata.setCodeChallengeMethods(List.of(CodeChallengeMethod.S256));
        metadata.setTokenEndpointAuthMethods(List.of(ClientAuthenticationMethod.NONE));
        metadata.setRevocationEndpointAuthMethods(List.of(ClientAuthenticationMethod.NONE));
        metadata.setSupportsAuthorizationResponseIssuerParam(true);
        return HttpReplies.json(exchange, 200, metadata.toJSONObject());
    }

    /** For the WWW-Authenticate header of a 401 from the MCP server. */
    public String mcpChallenge() {
        return "%s, resource_metadata=\"%s\"".formatted(HttpReplies.CHALLENGE, at(RESOURCE_METADATA + MCP));
    }

    Issuer issuer() {
        return new Issuer(at(ISSUER));
    }

    /** Refuses a token that is meant for another server (RFC 8707). One token serves every agent route of this one. */
    void requireOwn(@Nullable List<URI> resources) {
        List<URI> own = Stream.of("", "/", MCP, MCP + "/").map(this::at).toList();
        if (resources != null && !own.containsAll(resources)) {
            throw new OAuthRefusal(OAuth2Error.INVALID_TARGET, "The resource must be %s.".formatted(at(MCP)));
        }
    }

    private Mono<Void> describe(ServerWebExchange exchange, String resource) {
        var metadata = new ProtectedResource(resource, "Memgate", List.of(issuer().getValue()), List.of("header"));
        return HttpReplies.json(exchange, 200, metadata);
    }

    private URI at(String path) {
        return URI.create(publicUrl.origin() + path);
    }
}
