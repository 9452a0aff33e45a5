package dev.memgate.identity.ci;

import dev.memgate.identity.ProviderSettings;
import dev.memgate.settings.BadSetting;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The issuers whose job tokens count. Only the operator names them, since the gateway fetches their keys.
 *
 * @param githubIssuer the issuer of GitHub Actions job tokens. Without it, those jobs cannot exchange their tokens
 * @param gitlabIssuer the issuer of GitLab job tokens. Without it, those jobs cannot exchange their tokens
 */
@ConfigurationProperties("memgate.ci")
public record CiSettings(
        @Nullable String githubIssuer, @Nullable String gitlabIssuer) {
    public CiSettings {
        githubIssuer = checked(githubIssuer, CiPlatform.GITHUB);
        gitlabIssuer = checked(gitlabIssuer, CiPlatform.GITLAB);
        BadSetting.unless(
                githubIssuer == null || !githubIssuer.equals(gitlabIssuer),
                CiPlatform.GITLAB.variable(),
                "must differ from " + CiPlatform.GITHUB.variable());
    }

    public boolean isOn() {
        return githubIssuer != null || gitlabIssuer != null;
    }

    @Nullable
    String issuerOf(CiPlatform platform) {
        return platform == CiPlatform.GITHUB ? githubIssuer : gitlabIssuer;
    }

    private static @Nullable String checked(@Nullable String issuer, CiPlatform platform) {
        if (issuer == null) {
            return null;
        }
        BadSetting.unless(
                ProviderSettings.isProtectedUrl(issuer),
                platform.variable(),
                "must be an https:// URL, such as https://token.actions.githubusercontent.com or https://gitlab.com");
        return issuer.replaceFirst("/+$", "");
    }
}
