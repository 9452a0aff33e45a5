package dev.memgate.identity.provider;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.PublicUrl;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.oidc.OidcScopes;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** An issuer's published endpoints. Fetched on first use, so that a provider's outage cannot stop a start. */
final class OidcDiscovery {

    private static final Duration KEPT_FOR = Duration.ofHours(1);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String OFFLINE_ACCESS = "offline_access";

    private final ProviderSettings.Oidc settings;
    private final PublicUrl publicUrl;
    private final String issuer;
    private final Mono<ClientRegistration> client;

    OidcDiscovery(ProviderSettings.Oidc settings, PublicUrl publicUrl, WebClient web) {
        this.settings = settings;
        this.publicUrl = publicUrl;
        this.issuer = withoutSlash(requireNonNull(settings.issuer()));
        this.client = web.get()
                .uri(URI.create(issuer + "/.well-known/openid-configuration"))
                .retrieve()
                .bodyToMono(new ParameterizedTypeReference<Map<String, Object>>() {})
                .timeout(PATIENCE)
                .single()
                .map(this::register)
                .cache(found -> KEPT_FOR, failure -> Duration.ZERO, () -> Duration.ZERO);
    }

    /** With no slash at its end, so that people stay the same however the setting is spelt. */
    String issuer() {
        return issuer;
    }

    Mono<ClientRegistration> client() {
        return client;
    }

    private ClientRegistration register(Map<String, Object> metadata) {
        String published = String.valueOf(metadata.get("issuer"));
        if (!withoutSlash(published).equals(issuer)) {
            throw Problem.of(
                    IdentityError.PROVIDER_UNAVAILABLE,
                    "The provider calls itself %s, which is not what MEMGATE_OIDC_ISSUER says."
                            .formatted(NameRules.tidy(published)));
        }
        ClientRegistration.Builder builder = ClientRegistrations.fromOidcConfiguration(metadata)
                .registrationId(OidcProvider.ID)
                .clientId(requireNonNull(settings.clientId()))
                .redirectUri(publicUrl.origin() + SignInChallenge.REDIRECT_PATH + OidcProvider.ID)
                .scope(scopes(metadata));
        String secret = settings.clientSecret();
        return (secret == null
                        ? builder.clientAuthenticationMethod(ClientAuthenticationMethod.NONE)
                        : builder.clientSecret(secret))
                .build();
    }

    private Set<String> scopes(Map<String, Object> metadata) {
        var scopes = new LinkedHashSet<>(List.of(OidcScopes.OPENID));
        String configured = settings.scopes();
        if (configured != null) {
            Pattern.compile("[\\s,]+")
                    .splitAsStream(configured)
                    .filter(scope -> !scope.isEmpty())
                    .forEach(scopes::add);
            return scopes;
        }
        scopes.addAll(List.of(OidcScopes.PROFILE, OidcScopes.EMAIL));
        if (metadata.get("scopes_supported") instanceof List<?> supported && supported.contains(OFFLINE_ACCESS)) {
            scopes.add(OFFLINE_ACCESS);
        }
        return scopes;
    }

    private static String withoutSlash(String url) {
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
    }
}
