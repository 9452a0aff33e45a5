package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.team.Role;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LeaverChecksTest {

    private final Company company = Company.shared();
    private final Gateway gateway = company.gateway;
    private final String subject = Admin.unique("subject");
    private final Map<String, Object> claims = new ConcurrentHashMap<>(Map.of("groups", List.of("widgets-devs")));
    private final Browser browser = company.signIn(subject, claims);
    private final String id = browser.id();
    private final String token = browser.connect("codex", "laptop");

    @ParameterizedTest
    @ValueSource(strings = {"invalid_grant", "interaction_required", "consent_required", "login_required"})
    void somebodyDisabledAtTheProviderLosesAccessUntilTheyCanSignInAgain(String error) {
        company.recheckAgainst(400, error, id);

        assertThat(Admission.on(gateway, token)).isEqualTo("sign_in_lapsed");
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, id)).containsExactly("person.lapse ok");

        company.signIn(subject, claims);
        assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
        browser.withCookies(gateway.url()).get("/api/me").expect(401);
    }

    @ParameterizedTest
    @CsvSource({"503, temporarily_unavailable", "401, invalid_client"})
    void anOutageOrAWrongClientSecretStopsNobody(int status, String error) {
        company.requests.clear();

        company.recheckAgainst(status, error, id);

        assertThat(company.requests).anyMatch(request -> request.contains("grant_type=refresh_token"));
        assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
        assertThat(browser.id()).isEqualTo(id);
    }

    @Test
    void groupChangesArriveWithoutASignInAndRotatedRefreshTokensAreKept() {
        claims.put("groups", List.of("widgets-leads"));
        company.recheck(id);
        assertThat(Admission.caller(gateway, token).role()).isEqualTo(Role.OWNER);

        company.recheck(id);
        claims.remove("groups");
        company.recheck(id);

        assertThat(Admission.on(gateway, token)).isEqualTo("member_removed");
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, id))
                .containsExactly("person.sync ok", "person.sync ok");
    }

    @Test
    void aPointerInPlaceOfGroupsDropsNoMembership() {
        claims.remove("groups");
        claims.put("_claim_names", Map.of("groups", "src1"));

        company.recheck(id);
        company.recheck(id);

        assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);
    }

    @Test
    void googleIsAskedForConsentSoThatItGivesARefreshToken() {
        assertThat(OidcProvider.offlineAccess("https://accounts.google.com"))
                .containsEntry("prompt", "consent")
                .containsEntry("access_type", "offline");
        assertThat(company.browser().open("/auth/provider").url()).doesNotContain("prompt=");
    }
}
