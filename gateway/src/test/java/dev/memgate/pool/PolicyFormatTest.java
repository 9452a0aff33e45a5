package dev.memgate.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyFormatTest {

    private static Policy read(String json) {
        return PolicyFormat.read(JsonFields.of(Json.MAPPER.readTree(json), "policy"), Set.of("default", "local", "eu"));
    }

    @Test
    void aPolicyThatPinsAWindowsFolderIsStillTaken() {
        Policy policy = read("{\"pins\": [{\"pool\": \"a\", \"remotes\": [\"C:/src/w\", \"host:o/w\"]}]}");

        assertThat(policy.pins().get(0).remotes()).containsExactly("C:/src/w", "host:o/w");
    }

    @Test
    void aListedRemoteBeatsAnImpliedOneAndTwoPoolsThatImplyOneCancelOut() {
        Policy policy = read("""
                {"projectPool": "all", "pins": [
                  {"pool": "a", "remotes": ["host:o/w", "host:o/x"]}, {"pool": "b", "remotes": ["ssh://host:22/o/w"]}]}""");

        assertThat(policy.pinnedPool(GitRemote.parse("ssh://host:22/o/w").tag()))
                .isEqualTo("b");
        assertThat(policy.pinnedPool(GitRemote.parse("ssh://host:2222/o/w").tag()))
                .isNull();
        String implied = GitRemote.parse("ssh://host:22/o/x").tag();
        assertThat(TagResolution.forReading(UUID.randomUUID(), policy, implied, null))
                .map(TagResolution::pool)
                .containsExactly(PoolName.pinned("a"), PoolName.pinned("all"), PoolName.repository(implied));
    }

    @Test
    void whatIsWrittenReadsBackTheSame() {
        Policy policy = read("""
                {"userPool": "People", "captures": "SHARED", "store": "EU", "fileUploads": true,
                 "pins": [{"pool": " Widgets ", "remotes": ["https://bot:hunter2@github.com/acme/widgets"],
                           "tags": ["My-Tag", "My-Tag"]}],
                 "limits": {"recallBurst": 7}}""");

        assertThat(policy.userPool()).isEqualTo("people");
        assertThat(policy.store()).isEqualTo("eu");
        assertThat(policy.limits()).isEqualTo(new Policy.Limits(600, 7, 12_000, 500, 100_000));
        assertThat(policy.pinnedPool("repo_widgets__f60ecdb16e5e8e82")).isEqualTo("widgets");
        assertThat(policy.pinnedPool("My-Tag")).isEqualTo("widgets");
        assertThat(policy.pinnedPool("my-tag")).isNull();
        String written = PolicyFormat.write(policy).toString();
        assertThat(written).doesNotContain("hunter2");
        assertThat(read(written)).isEqualTo(policy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"capture": "shared"}                                                   | policy.capture
            {"captures": "public"}                                                  | policy.captures
            {"store": "us"}                                                         | policy.store
            {"store": ""}                                                           | policy.store
            {"userPool": "a b"}                                                     | policy.userPool
            {"userPool": 5}                                                         | policy.userPool
            {"limits": {"backlog": 0}}                                              | policy.limits.backlog
            {"pins": [{"tags": ["a"]}]}                                             | policy.pins[0].pool
            {"pins": [{"pool": "a", "tag": "a"}]}                                   | policy.pins[0].tag
            {"pins": [{"pool": "a", "remotes": ["widgets"]}]}                       | policy.pins[0].remotes[0]
            {"pins": [{"pool": "a", "tags": ["x", "omp_user_0123456789abcdef"]}]}   | policy.pins[0].tags[1]
            {"pins": [{"pool": "a", "tags": ["sm_project_default"]}]}               | policy.pins[0].tags[0]
            {"pins": [{"pool": "a", "tags": ["x"]}, {"pool": "b", "tags": ["x"]}]}  | policy.pins[1].tags[0]
            {"pins": [{"pool": "a", "remotes": ["h:o/r"]}, {"pool": "b", "remotes": ["https://h/O/r.git"]}]} | policy.pins[1].remotes[0]
            """)
    void aFaultNamesItsKey(String json, String field) {
        assertThatThrownBy(() -> read(json))
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.field()).isEqualTo(field));
    }
}
