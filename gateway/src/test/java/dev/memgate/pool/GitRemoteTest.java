package dev.memgate.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GitRemoteTest {

    /** The tags are those that the Claude Code and opencode plugins derive. */
    @ParameterizedTest
    @CsvSource({
        "git@github.com:acme/Widgets.git, repo_widgets__f60ecdb16e5e8e82",
        "https://github.com/ACME/widgets/, repo_widgets__f60ecdb16e5e8e82",
        "' HTTPS://GitHub.com:443//acme//widgets.GIT/ ', repo_widgets__f60ecdb16e5e8e82",
        "github.com:/acme/widgets, repo_widgets__f60ecdb16e5e8e82",
        "ssh://git@git.example.com:2222/team/sub/My-App.v2.git, repo_my_app_v2__ebdf39eac368526b",
        "https://bot:token@git.example.com/team/sub/My-App.v2.git, repo_my_app_v2__973b4c7ea0ce4d66",
        "https://dev.azure.com/acme/My Project/_git/Größe, repo_gr_e__069e0081bfd4bc7e",
        "git@example.com:团队/工具.git, repo_unknown__3ae8efab477f979e",
        "ssh://git@example.com:22/a/b.git, repo_b__5689d34222e74d3d",
    })
    void givesThePluginsTag(String remote, String tag) {
        GitRemote parsed = GitRemote.parse(remote);

        assertThat(parsed.tag()).isEqualTo(tag);
        assertThat(GitRemote.parse(parsed.address())).isEqualTo(parsed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://bot:hunter2@example.com/a/b.git",
                "https://hunter2@example.com/a/b.git",
                "https://bot:p@hunter2@example.com/a/b.git",
                "https://example.com/a/b.git?private_token=hunter2",
                "ssh://git:hunter2@example.com/a/b.git",
                "bot:hunter2@example.com:a/b.git"
            })
    void dropsCredentials(String remote) {
        assertThat(GitRemote.parse(remote).address()).doesNotContain("hunter2").endsWith("a/b.git");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "widgets",
                "github.com/acme/widgets",
                "/srv/widgets",
                "file:///srv/widgets",
                "C:\\src\\widgets",
                "c:/src/widgets",
                "C://src/widgets",
                "C:widgets",
                "c:src\\widgets",
                "\\\\server\\share\\widgets",
                "\\\\?\\C:\\src\\widgets",
                "\\\\wsl$\\Ubuntu\\home\\widgets",
                "//wsl.localhost/Ubuntu/widgets",
                "/mnt/c/src/a:b",
                "file://localhost/srv/widgets",
                "FILE://server/share/widgets",
                "file://C:/src/widgets",
                "file:/srv/widgets",
                "git+file://localhost/srv/widgets",
                "~/src/widgets",
                "~ana:widgets",
                "../widgets",
                "..\\a:b",
                "src\\a:b",
                "gcrypt::/srv/widgets",
                "https://github.com",
                "https://github.com/",
                "git@github.com:",
                "https://bot:a/b@example.com/a/b",
                "bot:a/b@example.com:a/b",
                "bot:hunter2@example.com/a/b"
            })
    void refusesWhatIsNotARepositoryOnAHost(String remote) {
        assertThat(GitRemote.parse(remote)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "h:acme/widgets",
                "files:acme/widgets",
                "CORP\\ana@tfs:acme/widgets",
                "git@build:C:\\repos\\widgets"
            })
    void aHostThatLooksALittleLikeAFolderIsStillAHost(String remote) {
        assertThat(GitRemote.parse(remote)).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://x:token@github.com/acme/w org-1@github.com:acme/w.git ssh://git@ssh.github.com:443/acme/w.git",
                "https://ghe.example/acme/w git@ghe.example:acme/w.git ssh://git@ghe.example:22/acme/w.git",
                "https://gitlab.com/acme/sub/w.git git@gitlab.com:acme/sub/w ssh://git@altssh.gitlab.com:443/acme/sub/w",
                "https://gitlab.example/acme/sub/w.git ssh://git@gitlab.example:2222/acme/sub/w.git",
                "https://ana@bitbucket.org/acme/w.git git@bitbucket.org:acme/w ssh://git@altssh.bitbucket.org:443/acme/w",
                "https://ana@bb.example/scm/ACME/w.git ssh://git@bb.example:7999/acme/w.git",
                "https://acme@dev.azure.com/acme/My%20Shop/_git/w git@ssh.dev.azure.com:v3/acme/My%20Shop/w"
                        + " https://acme.visualstudio.com/DefaultCollection/My%20Shop/_git/w"
                        + " https://acme.visualstudio.com/My%20Shop/_git/w acme@vs-ssh.visualstudio.com:v3/acme/My%20Shop/w",
                "https://tfs.example/Main/Shop/_git/w ssh://tfs.example:22/Main/Shop/_git/w",
                "https://review.example/a/tools/w ssh://ana@review.example:29418/tools/w",
                "https://review.example/tools/w ssh://ana@review.example:29418/tools/w",
                "https://git-codecommit.eu-west-1.amazonaws.com/v1/repos/w codecommit::eu-west-1://work@w"
                        + " ssh://KEYID@git-codecommit.eu-west-1.amazonaws.com/v1/repos/w"
            })
    void eachAddressOfARepositoryKnowsTheTagsOfTheOthers(String addresses) {
        List<GitRemote> remotes =
                Stream.of(addresses.split(" ")).map(GitRemote::parse).toList();

        assertThat(remotes)
                .allSatisfy(remote -> assertThat(remotes)
                        .map(GitRemote::tag)
                        .filteredOn(tag -> !tag.equals(remote.tag()))
                        .isSubsetOf(remote.otherTags()));
    }

    @ParameterizedTest
    @CsvSource({
        "https://dev.azure.com/acme/_git/w, git@ssh.dev.azure.com:v3/acme/w/w, true",
        "https://acme.visualstudio.com/DefaultCollection/_git/w, git@ssh.dev.azure.com:v3/acme/w/w, true",
        "https://bb.example:8443/bitbucket/scm/acme/w, ssh://git@bb.example:7999/acme/w, true",
        "ssh://git@git.example:10022/acme/w, https://git.example/acme/w, true",
        "https://gitlab.example/scm/acme/w, git@gitlab.example:acme/w, false",
        "https://gitlab.example/a/acme/w, git@gitlab.example:acme/w, false",
        "https://dev.azure.com/acme/shop/_git/w, git@ssh.dev.azure.com:v3/acme/other/w, false",
        "https://github.com/acme/w, https://gitlab.com/acme/w, false"
    })
    void anAddressLeadsOnlyToThoseThatCanBeKnown(String from, String to, boolean known) {
        assertThat(GitRemote.parse(from)
                        .otherTags()
                        .contains(GitRemote.parse(to).tag()))
                .isEqualTo(known);
    }
}
