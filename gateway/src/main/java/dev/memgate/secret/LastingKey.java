package dev.memgate.secret;

import lombok.RequiredArgsConstructor;

/** The keys that a rotation carries over, since what was made with them cannot be made again. None encrypts anything. */
@RequiredArgsConstructor
public enum LastingKey {
    /** The ledger keeps hashes of text that the gateway no longer has. */
    FINGERPRINTS("ledger fingerprints"),
    /** Browsers hold these. A signature only earns a cookie its look-up, so a forged one gains nothing. */
    SESSION_SIGNATURES("sign-in-mac");

    final String purpose;
}
