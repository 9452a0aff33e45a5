package dev.memgate.identity.provider;

import dev.memgate.team.IssuerAccount;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** An OAuth provider that vouches for people, by the authorization code flow with PKCE. */
public interface IdentityProvider {

    /** The issuer of the people whom it vouches for. */
    String issuer();

    /** What the sign-in button calls it. */
    String label();

    /** Where to send the browser. */
    Mono<String> authorizationUrl(SignInChallenge challenge);

    Mono<SignedIn> redeem(SignInChallenge challenge, String code);

    /** Empty if the provider refuses the grant. An outage is an error, and says nothing about the person. */
    Mono<Renewed> renew(String grant);

    /** The grant, if the provider gave one, is the credential with which to ask about the person later. */
    record SignedIn(IssuerAccount account, @Nullable String grant) {

        @Override
        public String toString() {
            return "SignedIn";
        }
    }

    /** The account is null if the provider renewed the grant but told nothing usable about the person. */
    record Renewed(@Nullable IssuerAccount account, String grant) {

        @Override
        public String toString() {
            return "Renewed";
        }
    }
}
