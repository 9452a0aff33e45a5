package dev.memgate.identity;

import dev.memgate.settings.BadSetting;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The company's identity provider: an OpenID Connect issuer, or GitHub, or none. */
@ConfigurationProperties("memgate")
public record ProviderSettings(
        @DefaultValue Oidc oidc, @DefaultValue GitHub github) {

    private static final Pattern URL = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w.~%/-]*)?");

    /** Keys and tokens fetched in the clear can be replaced on the way. A name with no dot is a neighbouring container's. */
    private static final Pattern PROTECTED =
            Pattern.compile("https://.*|http://([\\w-]+|[\\w.-]+\\.localhost|127(\\.\\d+){3}|\\[::1])([:/].*)?");

    private static final String NEEDS_TLS = "must start with https://, unless the provider runs on this machine";

    /** People choose these themselves, or inherit them from a leaver (OpenID Connect Core, section 5.7). */
    private static final Set<String> UNSTABLE_CLAIMS =
            Set.of("email", "preferred_username", "upn", "unique_name", "name", "nickname", "phone_number");

    public ProviderSettings {
        // An address verified at one provider must not be claimable at another.
        BadSetting.unless(
                oidc.issuer() == null || github.clientId() == null,
                "MEMGATE_GITHUB_CLIENT_ID",
                "cannot be set together with MEMGATE_OIDC_ISSUER: the gateway takes one provider");
    }

    /** Whether keys can safely be fetched from that address. */
    public static boolean isProtectedUrl(String url) {
        return URL.matcher(url).matches() && PROTECTED.matcher(url).matches();
    }

    public boolean isConfigured() {
        return oidc.issuer() != null || github.clientId() != null;
    }

    /**
     * An OpenID Connect provider.
     *
     * @param issuer the OpenID Connect provider's issuer URL. It may use {@code http} only for loopback,
     *     {@code *.localhost} or a host name with no dot
     * @param clientId the gateway's client id at the OpenID Connect provider
     * @param clientSecret the gateway's client secret there. Leave it out for a public client
     * @param scopes the scopes to ask for, separated by spaces or commas. Without it they are
     *     {@code openid profile email}, and {@code offline_access} if the provider offers it
     * @param subjectClaim the claim that identifies a person for good, and so not an email or a user name. Changing it
     *     makes everybody a new person
     * @param nameClaim the claim that is shown as a person's name
     * @param emailClaim the claim that is shown as a person's address
     * @param groupsClaim the claim that the teams file's {@code group} entries match. A dotted path reaches a nested
     *     claim
     */
    public record Oidc(
            @Nullable String issuer,
            @Nullable String clientId,
            @Nullable String clientSecret,
            @Nullable String scopes,
            @DefaultValue("sub") String subjectClaim,
            @DefaultValue("name") String nameClaim,
            @DefaultValue("email") String emailClaim,
            @DefaultValue("groups") String groupsClaim) {

        public Oidc {
            BadSetting.unless(
                    issuer != null || (clientId == null && clientSecret == null),
                    "MEMGATE_OIDC_ISSUER",
                    "must be set when an OIDC client is");
            BadSetting.unless(
                    issuer == null || (URL.matcher(issuer).matches() && !issuer.contains("/.well-known/")),
                    "MEMGATE_OIDC_ISSUER",
                    "must be a URL such as https://login.example.com/realms/acme, without its /.well-known/ part");
            BadSetting.unless(issuer == null || PROTECTED.matcher(issuer).matches(), "MEMGATE_OIDC_ISSUER", NEEDS_TLS);
            BadSetting.unless(
                    !UNSTABLE_CLAIMS.contains(subjectClaim),
                    "MEMGATE_OIDC_SUBJECT_CLAIM",
                    "must name a claim that never passes to another person, such as sub or oid");
            BadSetting.unless(
                    issuer == null || clientId != null,
                    "MEMGATE_OIDC_CLIENT_ID",
                    "must be set when MEMGATE_OIDC_ISSUER is");
        }

        @Override
        public String toString() {
            return "Oidc[" + issuer + "]";
        }
    }

    /**
     * A GitHub OAuth app, on github.com or on a GitHub Enterprise Server.
     *
     * @param clientId the client id of a GitHub OAuth app, for signing in with GitHub in place of OpenID Connect
     * @param clientSecret the client secret of the GitHub OAuth app
     * @param url the address of GitHub, or of a GitHub Enterprise Server
     */
    public record GitHub(
            @Nullable String clientId,
            @Nullable String clientSecret,
            @DefaultValue("https://github.com") String url) {

        public GitHub {
            BadSetting.unless(
                    clientId != null || clientSecret == null,
                    "MEMGATE_GITHUB_CLIENT_ID",
                    "must be set when MEMGATE_GITHUB_CLIENT_SECRET is");
            BadSetting.unless(
                    clientId == null || clientSecret != null,
                    "MEMGATE_GITHUB_CLIENT_SECRET",
                    "must be set when MEMGATE_GITHUB_CLIENT_ID is");
            url = url.toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
            BadSetting.unless(
                    URL.matcher(url).matches(),
                    "MEMGATE_GITHUB_URL",
                    "must be a URL such as https://github.example.com");
            BadSetting.unless(PROTECTED.matcher(url).matches(), "MEMGATE_GITHUB_URL", NEEDS_TLS);
        }

        @Override
        public String toString() {
            return "GitHub[" + url + "]";
        }
    }
}
