package dev.memgate.pool;

import static dev.memgate.testing.Agent.REPOSITORY;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResolutionTest {

    private static final UUID ANA = UUID.randomUUID();
    private static final Policy PINNED = new Policy(
            "people",
            "work",
            false,
            "default",
            false,
            List.of(new Policy.Pin(
                    "widgets",
                    List.of(),
                    List.of("omp_project_e6ada38639c22e58", "ours"),
                    Set.of(REPOSITORY),
                    Set.of(),
                    null)),
            PolicyFormat.DEFAULT.limits(),
            PolicyFormat.DEFAULT.guards(),
            PolicyFormat.DEFAULT.sharing(),
            PolicyFormat.DEFAULT.keeping());

    @ParameterizedTest
    @CsvSource(textBlock = """
            sm_project_default,                  1, private:user,                                    1, private:user
            omp_user_b5fc85e55755f9e0,           2, private:user,                                    2, shared:people
            cursor_user_686b5e4cf4f963ad,        2, private:user,                                    2, shared:people
            user_project_e6ada38639c22e58,       3, private:tag:user_project_e6ada38639c22e58,       3, private:tag:user_project_e6ada38639c22e58
            claudecode_project_e6ada38639c22e58, 3, private:tag:claudecode_project_e6ada38639c22e58, 3, private:tag:claudecode_project_e6ada38639c22e58
            ours,                                8, private:tag:ours,                                4, shared:widgets
            omp_project_e6ada38639c22e58,        8, private:tag:omp_project_e6ada38639c22e58,        4, shared:widgets
            repo_widgets__f60ecdb16e5e8e82,      6, repository:repo_widgets__f60ecdb16e5e8e82,       4, shared:widgets
            repo_api__57266aafa473b95f,          6, repository:repo_api__57266aafa473b95f,           6, shared:work
            codex_project_5afe96def09814c6,      8, private:tag:codex_project_5afe96def09814c6,      7, shared:work
            repo_widgets,                        8, private:tag:repo_widgets,                        8, private:tag:repo_widgets
            xomp_user_b5fc85e55755f9e0,          8, private:tag:xomp_user_b5fc85e55755f9e0,          8, private:tag:xomp_user_b5fc85e55755f9e0
            shared:work,                         8, private:tag:shared:work,                         8, private:tag:shared:work
            """)
    void theFirstRuleThatMatchesWins(String tag, int rule, String pool, int pinnedRule, String pinnedPool) {
        assertThat(TagResolution.of(ANA, PolicyFormat.DEFAULT, tag, null)).isEqualTo(expected(tag, rule, pool));
        assertThat(TagResolution.of(ANA, PINNED, tag, null)).isEqualTo(expected(tag, pinnedRule, pinnedPool));
    }

    @Test
    void aLinkedTagIsReadWithEveryPoolThatItHasHad() {
        String tag = "codex_project_5afe96def09814c6";

        assertThat(TagResolution.forReading(ANA, PINNED, tag, REPOSITORY))
                .containsExactly(
                        expected(tag, 5, "shared:widgets"),
                        expected(tag, 5, "repository:" + REPOSITORY),
                        expected(tag, 8, "private:tag:" + tag));
    }

    private static TagResolution expected(String tag, int rule, String label) {
        return new TagResolution(tag, rule, new PoolName(label.startsWith("private:") ? ANA : null, label));
    }
}
