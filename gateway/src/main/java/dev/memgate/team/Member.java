package dev.memgate.team;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A person or a service account.
 *
 * @param issuer who vouches for a person; null for a service account
 * @param lapsed whether the identity provider has stopped vouching for them
 * @param deactivated whether the directory has deactivated them, which also makes them suspended
 */
public record Member(
        UUID id,
        String name,
        @Nullable String email,
        @Nullable String issuer,
        @Nullable String subject,
        boolean suspended,
        boolean lapsed,
        boolean deactivated) {

    /** The issuer of people who came by a link and not through an identity provider. */
    public static final String GATEWAY_ISSUER = "memgate";

    /** Stands in for the issuer of a person who was erased. Nobody can sign in under it. */
    public static final String ERASED_ISSUER = "erased";

    /** Whether this is the built-in person that admin links sign in as. */
    public boolean isAdministrator() {
        return GATEWAY_ISSUER.equals(issuer) && Members.ADMINISTRATOR_SUBJECT.equals(subject);
    }

    public boolean isErased() {
        return ERASED_ISSUER.equals(issuer);
    }

    public boolean isPerson() {
        return issuer != null;
    }

    public boolean isActive() {
        return !suspended && !lapsed;
    }

    /** No identity provider knows them, so after signing out they need a link from whoever runs the gateway. */
    public boolean signsInByLink() {
        return GATEWAY_ISSUER.equals(issuer);
    }
}
