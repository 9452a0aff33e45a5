package dev.memgate.secret;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.DataHome;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** The secrets that the operator has supplied, not yet compared with the one that the database was written with. */
@Component
@RequiredArgsConstructor
public final class GivenSecrets {

    private static final String FILE = "secret";

    private final SecretSettings settings;
    private final DataHome home;

    /** The present or the previous secret, whichever has the fingerprint. */
    public Optional<GatewaySecret> withFingerprint(String fingerprint) {
        return present()
                .filter(secret -> secret.fingerprint().equals(fingerprint))
                .or(() -> previous().filter(secret -> secret.fingerprint().equals(fingerprint)));
    }

    /** Says what is wrong with the secret, wherever it came from. */
    BadSetting wrong(String complaint) {
        String subject = settings.secret() == null ? "is not set, and " + home.resolve(FILE) + " is " : "is ";
        return new BadSetting(SecretSettings.VARIABLE, subject + complaint);
    }

    /** Says that none of the given secrets is the one that the subject, such as "this database", was written with. */
    public BadSetting notThoseOf(String subject) {
        String wanted = "the secret that " + subject + " was written with";
        String missing = "must be set to " + wanted + ", since there is no " + home.resolve(FILE);
        return present().isPresent() ? wrong("not " + wanted) : new BadSetting(SecretSettings.VARIABLE, missing);
    }

    Optional<GatewaySecret> present() {
        return material().map(GatewaySecret::new);
    }

    Optional<GatewaySecret> previous() {
        return Optional.ofNullable(settings.previousSecret()).map(GatewaySecret::new);
    }

    /** The variable is checked with the other settings, but the file may be the operator's own work too. */
    boolean isLongEnough() {
        return material().orElse("").length() >= SecretSettings.MIN_LENGTH;
    }

    GatewaySecret generate() {
        return new GatewaySecret(home.readOrGenerate(FILE));
    }

    private Optional<String> material() {
        return Optional.ofNullable(settings.secret()).or(() -> home.read(FILE));
    }
}
