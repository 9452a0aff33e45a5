package dev.memgate.guard.names;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each answer is the one that 5a11f57 gives. With another, what it stored under such a name would no longer be found. */
class SecretsInNamesTest {

    @ParameterizedTest
    @CsvSource({
        "key-%s, false",
        "vault_secret:4815162342, false",
        "repo_widgets__0123456789abcdef, false",
        "ghp_%s, true",
        "password=changeme, true",
        "token:%s, true"
    })
    void aNameKeepsItsAnswer(String name, boolean hashed) {
        assertThat(SecretsInNames.anyIn(name.formatted("3f9a1c7e5b2d8046".repeat(2))))
                .isEqualTo(hashed);
    }
}
