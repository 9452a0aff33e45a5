package dev.memgate.identity.provider;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.PublicUrl;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.memory.Problem;
import dev.memgate.team.IssuerAccount;
import dev.memgate.team.NameRules;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.http.HttpHeaders;
import org.springframework.security.oauth2.client.endpoint.OAuth2AuthorizationCodeGrantRequest;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveRefreshTokenTokenResponseClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2RefreshToken;
import org.springframework.security.oauth2.core.endpoint.OAuth2AccessTokenResponse;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * A GitHub OAuth app. A person's groups are their organisations ({@code acme}) and teams ({@code acme/widgets}). The
 * grant is the access token and, if that expires, a space and the refresh token.
 */
final class GitHubProvider implements IdentityProvider {

    private static final String ID = "github";
    private static final int PAGE_SIZE = 100;
    private static final int MAX_PAGES = 50;
    private static final int MAX_PAGE_BYTES = 4 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final ProviderSettings.GitHub settings;
    private final PublicUrl publicUrl;
    private final WebClient api;
    private final WebClientReactiveAuthorizationCodeTokenResponseClient codes =
            new WebClientReactiveAuthorizationCodeTokenResponseClient();

    private final WebClientReactiveRefreshTokenTokenResponseClient refreshes =
            new WebClientReactiveRefreshTokenTokenResponseClient();

    GitHubProvider(ProviderSettings.GitHub settings, PublicUrl publicUrl, WebClient web) {
        codes.setWebClient(web);
        refreshes.setWebClient(web);
        this.settings = settings;
        this.publicUrl = publicUrl;
        String url = settings.url();
        this.api = web.mutate()
                .baseUrl(url.equals("https://github.com") ? "https://api.github.com" : url + "/api/v3")
                .defaultHeader(HttpHeaders.ACCEPT, "application/vnd.github+json")
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(MAX_PAGE_BYTES))
                .build();
    }

    @Override
    public String issuer() {
        return settings.url();
    }

    @Override
    public String label() {
        return "GitHub";
    }

    @Override
    public Mono<String> authorizationUrl(SignInChallenge challenge) {
        return Mono.fromSupplier(() -> challenge.request(client()).build().getAuthorizationRequestUri());
    }

    @Override
    public Mono<SignedIn> redeem(SignInChallenge challenge, String code) {
        ClientRegistration client = client();
        return codes.getTokenResponse(new OAuth2AuthorizationCodeGrantRequest(client, challenge.answered(client, code)))
                .timeout(PATIENCE)
                .flatMap(response -> account(response.getAccessToken().getTokenValue())
                        .map(account -> new SignedIn(account, grant(response))));
    }

    @Override
    public Mono<Renewed> renew(String grant) {
        String[] tokens = grant.split(" ", 2);
        // GitHub makes few tokens an hour for one person, so the refresh token waits until it is needed.
        return account(tokens[0])
                .map(account -> new Renewed(account, grant))
                .onErrorResume(
                        WebClientResponseException.Unauthorized.class,
                        refused -> tokens.length < 2 ? Mono.empty() : refresh(tokens[1]));
    }

    /** The old refresh token is spent once GitHub has answered, so the new one is kept even if the person cannot be read. */
    private Mono<Renewed> refresh(String refreshToken) {
        return refreshes
                .getTokenResponse(RefreshRequests.of(client(), refreshToken))
                .timeout(PATIENCE)
                .single()
                .onErrorComplete(RefreshRequests::isRefusal)
                .flatMap(response -> account(response.getAccessToken().getTokenValue())
                        .map(account -> new Renewed(account, grant(response)))
                        .onErrorReturn(new Renewed(null, grant(response))));
    }

    private static String grant(OAuth2AccessTokenResponse response) {
        OAuth2RefreshToken refresh = response.getRefreshToken();
        return response.getAccessToken().getTokenValue() + (refresh == null ? "" : " " + refresh.getTokenValue());
    }

    private ClientRegistration client() {
        return ClientRegistration.withRegistrationId(ID)
                .clientId(requireNonNull(settings.clientId()))
                .clientSecret(settings.clientSecret())
                .clientAuthenticationMethod(ClientAuthenticationMethod.CLIENT_SECRET_POST)
                .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                .authorizationUri(settings.url() + "/login/oauth/authorize")
                .tokenUri(settings.url() + "/login/oauth/access_token")
                .redirectUri(publicUrl.origin() + SignInChallenge.REDIRECT_PATH + ID)
                .scope("read:org", "user:email")
                .build();
    }

    private Mono<IssuerAccount> account(String token) {
        Mono<Optional<String>> email = list(token, "/user/emails")
                .filter(entry -> entry.path("primary").asBoolean(false))
                .filter(entry -> entry.path("verified").asBoolean(false))
                .map(entry -> entry.path("email").asString())
                .next()
                .singleOptional();
        Flux<String> organisations = list(token, "/user/orgs").map(GitHubProvider::login);
        Flux<String> teams = list(token, "/user/teams")
                .map(team -> login(team.path("organization")) + "/"
                        + team.path("slug").asString());
        Mono<Set<String>> groups = Flux.concat(organisations, teams).collect(Collectors.toSet());
        return get(token, "/user")
                .flatMap(user -> email.zipWith(groups, (address, memberOf) -> account(user, address, memberOf)));
    }

    private IssuerAccount account(JsonNode user, Optional<String> email, Set<String> groups) {
        // The subject is the numeric id: a login can be given up, and then taken by somebody else.
        String subject = Long.toString(user.required("id").longValue());
        String name = NameRules.tidy(user.required("login").asString());
        return new IssuerAccount(settings.url(), subject, name, email.orElse(null), email.isPresent(), groups);
    }

    private static String login(JsonNode organisation) {
        return organisation.path("login").asString();
    }

    /** Counts pages and does not follow the Link header, so the token goes to no address that a reply names. */
    private Flux<JsonNode> list(String token, String path) {
        return Flux.range(1, MAX_PAGES)
                .concatMap(page -> get(token, "%s?per_page=%d&page=%d".formatted(path, PAGE_SIZE, page)))
                .concatWith(Mono.error(Problem.of(
                        IdentityError.PROVIDER_REFUSED, "GitHub lists more teams for you than the gateway reads.")))
                .takeUntil(page -> page.size() < PAGE_SIZE)
                .concatMapIterable(JsonNode::values);
    }

    private Mono<JsonNode> get(String token, String path) {
        return api.get()
                .uri(path)
                .headers(headers -> headers.setBearerAuth(token))
                .retrieve()
                // A redirect is not an empty list of teams.
                .onStatus(status -> !status.is2xxSuccessful(), ClientResponse::createException)
                .bodyToMono(JsonNode.class)
                .single()
                .timeout(PATIENCE);
    }
}
