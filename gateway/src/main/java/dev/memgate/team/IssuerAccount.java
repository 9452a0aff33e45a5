package dev.memgate.team;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an issuer says about a person.
 *
 * @param emailVerified whether the issuer has checked that the address is theirs
 */
public record IssuerAccount(
        String issuer,
        String subject,
        String name,
        @Nullable String email,
        boolean emailVerified,
        Set<String> groups) {}
