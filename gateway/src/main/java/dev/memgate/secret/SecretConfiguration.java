package dev.memgate.secret;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.ConnectionCheck;
import dev.memgate.database.DatabaseConfiguration.Visitor;
import dev.memgate.database.UnpooledDatabase;
import java.util.List;
import java.util.Optional;
import lombok.extern.slf4j.Slf4j;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Finds the secret, and refuses one that the data was not written with: it would fail later, and less clearly. A
 * gateway that is also given the one that the data was written with rotates it.
 */
@Configuration(proxyBeanMethods = false)
@Slf4j
public class SecretConfiguration {

    @Bean
    GatewaySecret secret(
            GivenSecrets given, UnpooledDatabase database, List<Rekeying> parts, Optional<Visitor> visitor) {
        var table = new SecretTable(database.transactions(), database.database());
        SecretTable.Recorded recorded = table.read()
                .blockOptional()
                .orElseGet(() -> requireNonNull(
                        table.claim(given.present().orElseGet(given::generate)).block()));
        // A command starts no Rekeying beans, so it never rotates, and uses whichever secret the database has.
        if (visitor.isEmpty() && given.previous().isPresent()) {
            recorded = rotate(given, table, recorded, parts);
        }
        Optional<GatewaySecret> secret = given.withFingerprint(recorded.fingerprint());
        if (secret.isEmpty()) {
            refuseRetired(given, recorded);
            throw given.notThoseOf("this database");
        }
        return recorded.complete(secret.get());
    }

    @Bean
    ConnectionCheck secretCheck(GatewaySecret secret) {
        return SecretTable.check(secret);
    }

    private static SecretTable.Recorded rotate(
            GivenSecrets given, SecretTable table, SecretTable.Recorded recorded, List<Rekeying> parts) {
        GatewaySecret from = given.previous().orElseThrow();
        GatewaySecret to = given.present().orElseThrow(SecretSettings::nothingToRotateTo);
        if (from.fingerprint().equals(to.fingerprint())) {
            throw given.wrong("the same as " + SecretSettings.PREVIOUS_VARIABLE);
        }
        SecretTable.Recorded after = recorded;
        if (from.fingerprint().equals(recorded.fingerprint())) {
            refuseRetired(given, recorded);
            if (!given.isLongEnough()) {
                throw given.wrong("shorter than %d characters".formatted(SecretSettings.MIN_LENGTH));
            }
            log.info("Rotating the secret");
            after = requireNonNull(table.rotate(from, to, parts).block());
        }
        if (to.fingerprint().equals(after.fingerprint())) {
            log.warn("The database is under the new secret. Remove {}", SecretSettings.PREVIOUS_VARIABLE);
        }
        return after;
    }

    private static void refuseRetired(GivenSecrets given, SecretTable.Recorded recorded) {
        if (given.present()
                .map(GatewaySecret::fingerprint)
                .filter(recorded.retired()::contains)
                .isPresent()) {
            throw given.wrong("a secret that a rotation has retired");
        }
    }
}
