package dev.memgate.identity.ci;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.oauth.OAuthRefusal;
import dev.memgate.memory.Problem;
import dev.memgate.outbound.OutboundHttp;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Checks a job token's issuer, signature, time and audience. Keys come only from the issuers in the settings. */
@Component
@RequiredArgsConstructor
class JobTokenChecks {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The id is unique among the issuer's tokens. */
    record Vouched(String issuer, String id, Instant expiresAt, CiJob job) {}

    private final CiSettings settings;
    private final PublicUrl publicUrl;
    private final OutboundHttp outbound;

    /** A decoder keeps the keys that it has fetched, so it is dropped in time to notice one that was withdrawn. */
    private final Cache<String, ReactiveJwtDecoder> decoders =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

    Mono<Vouched> check(String token) {
        String issuer = claimedIssuer(token);
        CiPlatform platform = Stream.of(CiPlatform.values())
                .filter(known -> issuer.equals(settings.issuerOf(known)))
                .findFirst()
                .orElseThrow(() -> refusal("The job token's issuer is not one that this gateway is set up for."));
        return Mono.defer(() -> decoders.get(issuer, this::decoder).decode(token))
                .timeout(PATIENCE)
                .onErrorMap(failure -> failure instanceof BadJwtException
                        ? refusal("The job token has expired, or does not carry its issuer's RS256 signature.")
                        : Problem.of(
                                IdentityError.PROVIDER_UNAVAILABLE,
                                "The keys of %s could not be fetched.".formatted(issuer)))
                .map(jwt -> read(issuer, platform, jwt));
    }

    private Vouched read(String issuer, CiPlatform platform, Jwt jwt) {
        // A token that also names another audience could be sent here by that other party.
        if (!List.of(publicUrl.origin()).equals(jwt.getAudience())) {
            throw refusal("The job token's only audience must be %s.".formatted(publicUrl.origin()));
        }
        String id = jwt.getId();
        Instant expiresAt = jwt.getExpiresAt();
        if (id == null || expiresAt == null) {
            throw refusal("The job token must have a jti and an exp.");
        }
        return new Vouched(issuer, id, expiresAt, platform.job(jwt.getClaims()));
    }

    static OAuthRefusal refusal(String description) {
        return new OAuthRefusal(OAuth2Error.INVALID_REQUEST, description);
    }

    private ReactiveJwtDecoder decoder(String issuer) {
        var decoder = NimbusReactiveJwtDecoder.withIssuerLocation(issuer)
                .jwsAlgorithm(SignatureAlgorithm.RS256)
                .webClient(outbound.web())
                .build();
        decoder.setJwtValidator(JwtValidators.createDefaultWithIssuer(issuer));
        return decoder;
    }

    private static String claimedIssuer(String token) {
        try {
            return String.valueOf(SignedJWT.parse(token).getJWTClaimsSet().getIssuer());
        } catch (ParseException malformed) {
            throw refusal("The subject_token is not a signed JWT.");
        }
    }
}
