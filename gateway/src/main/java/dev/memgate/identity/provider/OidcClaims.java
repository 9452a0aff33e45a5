package dev.memgate.identity.provider;

import dev.memgate.identity.IdentityError;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.input.InputText;
import dev.memgate.memory.Problem;
import dev.memgate.team.IssuerAccount;
import dev.memgate.team.NameRules;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a person out of an OpenID provider's claims. */
@RequiredArgsConstructor
final class OidcClaims {

    private static final String STANDARD_EMAIL = "email";

    private final JsonNode claims;

    IssuerAccount toAccount(String issuer, ProviderSettings.Oidc names) {
        String subject = text(names.subjectClaim());
        if (subject == null) {
            throw Problem.of(
                    IdentityError.PROVIDER_REFUSED,
                    "The provider sent no %s claim, which MEMGATE_OIDC_SUBJECT_CLAIM names."
                            .formatted(names.subjectClaim()));
        }
        String email = text(names.emailClaim());
        String name = Stream.of(text(names.nameClaim()), text("preferred_username"), email, subject)
                .filter(Objects::nonNull)
                .map(NameRules::tidy)
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .orElse("unnamed");
        // The flag speaks only of the standard claim. Some providers send it as text.
        boolean verified =
                "true".equalsIgnoreCase(text("email_verified")) && Objects.equals(email, text(STANDARD_EMAIL));
        return new IssuerAccount(issuer, subject, name, email, verified, groups(names.groupsClaim()));
    }

    private Set<String> groups(String claim) {
        JsonNode groups = find(claim);
        boolean overage = claims.path("_claim_names").has(claim) || (claim.equals("groups") && claims.has("hasgroups"));
        if (groups.isMissingNode() && overage) {
            // The address in _claim_sources is never fetched: a token must not be able to aim the gateway's requests.
            throw Problem.of(
                    IdentityError.GROUPS_OVERAGE,
                    "You are in too many groups for the identity provider to list, so the gateway cannot tell your teams.");
        }
        return (groups.isArray() ? groups.valueStream() : Stream.of(groups))
                .filter(group -> group.isString() || group.isNumber())
                .map(group -> InputText.repair(group.asString()))
                .collect(Collectors.toSet());
    }

    private @Nullable String text(String claim) {
        JsonNode value = find(claim);
        return value.isValueNode() && !value.isNull() && !value.asString().isBlank()
                ? InputText.repair(value.asString())
                : null;
    }

    /** By its whole name, which may be a URL, or else as a dotted path such as {@code realm_access.roles}. */
    private JsonNode find(String claim) {
        return claims.has(claim) ? claims.path(claim) : claims.at("/" + claim.replace('.', '/'));
    }
}
