package dev.memgate.admin.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.input.InputText;
import dev.memgate.team.RoleRule;
import dev.memgate.team.RoleRule.Kind;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TeamsFileTest {

    private static final String FILE = """
            admins:
              - group: Platform
            teams:
              No:
                members:
                  - email: Ana@Example.com
                    role: Owner
                  - subject: 0123
                  - serviceAccount: CI
                    role: reader
                policy: &strict
                  userPool: null
                  store: local
              Gadgets:
                policy: *strict
              bare:
            """;

    private static TeamsFile parse(String text) {
        return TeamsFile.parse(text, Set.of("default", "local"));
    }

    @Test
    void readsTeamsPoliciesAndRules() {
        TeamsFile file = parse(FILE);

        assertThat(file.teams()).extracting(TeamsFile.DeclaredTeam::name).containsExactly("no", "gadgets", "bare");
        assertThat(file.teams().get(1).policy().store()).isEqualTo("local");
        assertThat(file.teams().get(1).policy().userPool()).isNull();
        assertThat(file.teams().get(2).policy()).isNull();
        assertThat(file.rules())
                .containsExactly(
                        new RoleRule(null, Kind.GROUP, "platform", "ADMIN"),
                        new RoleRule("no", Kind.EMAIL, "ana@example.com", "OWNER"),
                        new RoleRule("no", Kind.SUBJECT, "0123", "MEMBER"),
                        new RoleRule("no", Kind.SERVICE_ACCOUNT, "ci", "READER"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileSavedOnWindowsReadsTheSame(String charset) throws IOException {
        byte[] bytes = ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(charset);

        assertThat(parse(InputText.decode(bytes))).isEqualTo(parse(FILE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            admins:          | admin:            | Line 1: admin is not a known key
            role: Owner      | role: boss        | Line 7: teams.No.members[0].role must be one of
            role: Owner      | rol: owner        | Line 7: teams.No.members[0].rol is not a known key
            role: Owner      | group: g          | Line 6: teams.No.members[0] must have exactly one of
            Ana@Example.com  | Ana               | Line 6: teams.No.members[0].email must be one email address
            subject: 0123    | email: ana@example.com | Line 8: teams.No.members[1] is already listed
            store: local     | store: us         | Line 13: teams.No.policy.store must be one of default, local
            store: local     | userPool: a       | Line 13: teams.No.policy.userPool is given twice, first on line 12
            Gadgets:         | NO:               | Line 14: teams.NO is given twice
            Gadgets:         | a b:              | Line 14: teams.a b must be 1 to 64 letters
            *strict          | *loose            | Line 15: This is not valid YAML
            store: local     | store: a: b       | Line 13: This is not valid YAML
            """)
    void aFaultNamesItsLineAndKey(String right, String wrong, String message) {
        assertThatThrownBy(() -> parse(FILE.replace(right, wrong))).hasMessageStartingWith(message);
    }

    @Test
    void whatAFailedExportOrAPasteLeavesIsRefusedByName() {
        assertThatThrownBy(() -> parse("# nothing\n")).hasMessageContaining("teams: {}");
        assertThatThrownBy(() -> parse(FILE.replace("Platform", "Platform\u00A0")))
                .hasMessageStartingWith("Line 2: This line has a no-break space");
        assertThatThrownBy(() -> parse(FILE.replace("0123", "01\b"))).hasMessageStartingWith("Line 8: ");
        assertThat(parse("teams: {} # none\u00A0yet").rules()).isEmpty();
    }

    @Test
    void aliasesCannotUnfoldWithoutEnd() {
        var bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 28; i++) {
            bomb.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
        }

        assertThatThrownBy(() -> parse(bomb.toString())).hasMessageContaining("unfolds");
        assertThatThrownBy(() -> parse("teams: &loop {a: *loop}")).hasMessageContaining("unfolds");
    }
}
