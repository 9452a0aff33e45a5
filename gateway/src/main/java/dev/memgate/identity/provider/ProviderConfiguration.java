package dev.memgate.identity.provider;

import dev.memgate.http.PublicUrl;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.outbound.OutboundHttp;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class ProviderConfiguration {

    /** Null when none is configured. Take it as an {@code Optional}. */
    @Bean
    @Nullable
    IdentityProvider identityProvider(ProviderSettings settings, PublicUrl publicUrl, OutboundHttp outbound) {
        if (settings.oidc().issuer() != null) {
            return new OidcProvider(settings.oidc(), publicUrl, outbound.web());
        }
        return settings.github().clientId() == null
                ? null
                : new GitHubProvider(settings.github(), publicUrl, outbound.web());
    }
}
