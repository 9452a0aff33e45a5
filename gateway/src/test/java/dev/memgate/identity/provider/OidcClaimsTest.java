package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.identity.ProviderSettings;
import dev.memgate.input.Json;
import dev.memgate.team.IssuerAccount;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OidcClaimsTest {

    private static IssuerAccount read(String claims, String subject, String email, String groups) {
        var names =
                new ProviderSettings.Oidc("https://issuer.example", "id", null, null, subject, "name", email, groups);
        return new OidcClaims(Json.MAPPER.readTree(claims)).toAccount("https://issuer.example", names);
    }

    @Test
    void claimsAreFoundByWholeNameOrByPath() {
        String claims = """
                {"sub": "s", "oid": "o", "preferred_username": "ana\\n", "realm_access": {"roles": ["a", 7]},
                 "https://example.com/groups": ["b"]}""";

        assertThat(read(claims, "oid", "email", "realm_access.roles"))
                .isEqualTo(new IssuerAccount("https://issuer.example", "o", "ana", null, false, Set.of("a", "7")));
        assertThat(read(claims, "sub", "email", "https://example.com/groups").groups())
                .containsExactly("b");
    }

    @Test
    void theVerifiedFlagVouchesOnlyForTheStandardEmailClaim() {
        String claims = """
                {"sub": "s", "email": "ana@example.com", "email_verified": "true", "upn": "bo@example.com"}""";

        assertThat(read(claims, "sub", "email", "groups").emailVerified()).isTrue();
        assertThat(read(claims, "sub", "upn", "groups").emailVerified()).isFalse();
    }

    @Test
    void aMissingSubjectNamesTheSetting() {
        assertThatThrownBy(() -> read("{\"sub\": \"s\"}", "oid", "email", "groups"))
                .hasMessageContaining("MEMGATE_OIDC_SUBJECT_CLAIM");
    }

    @Test
    void anOverageOfGroupsMattersOnlyWhenGroupsAreWhatIsRead() {
        String claims = "{\"sub\": \"s\", \"hasgroups\": true, \"roles\": [\"a\"]}";

        assertThatThrownBy(() -> read(claims, "sub", "email", "groups")).hasMessageContaining("too many groups");
        assertThat(read(claims, "sub", "email", "roles").groups()).containsExactly("a");
    }
}
