package dev.memgate.team;

import dev.memgate.database.SqlColumns;
import io.r2dbc.spi.Readable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A person or a service account.
 *
 * @param issuer who vouches for a person; null for a service account
 * @param lapsed whether the identity provider has stopped vouching for them
 */
public record Member(
        UUID id,
        String name,
        @Nullable String email,
        @Nullable String issuer,
        @Nullable String subject,
        boolean suspended,
        boolean lapsed) {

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

    /** Whether the name or email holds the text, which is {@linkplain NameRules#fold folded}. */
    public boolean isNamedLike(String text) {
        return NameRules.fold(name).contains(text)
                || (email != null && NameRules.fold(email).contains(text));
    }

    public boolean isActive() {
        return !suspended && !lapsed;
    }

    static Member read(Readable row) {
        return new Member(
                SqlColumns.uuid(row, "id"),
                SqlColumns.text(row, "name"),
                row.get("email", String.class),
                row.get("issuer", String.class),
                row.get("subject", String.class),
                SqlColumns.flag(row, "suspended"),
                SqlColumns.flag(row, "lapsed"));
    }
}
