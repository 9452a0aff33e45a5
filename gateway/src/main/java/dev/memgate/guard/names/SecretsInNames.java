package dev.memgate.guard.names;

import java.util.List;
import java.util.stream.Stream;

/** Says whether a tag or a custom id holds a secret. */
public final class SecretsInNames {

    private static final List<NameDetector> DETECTORS = Stream.concat(
                    KeysInNames.ALL.stream(), PasswordsInNames.ALL.stream())
            .toList();

    private SecretsInNames() {}

    public static boolean anyIn(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        String folded = new String(letters);
        for (NameDetector detector : DETECTORS) {
            if (detector.findsIn(name, folded)) {
                return true;
            }
        }
        return false;
    }
}
