package dev.memgate.agent.laptop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.NodeScript;
import dev.memgate.testing.NodeScript.Result;
import dev.memgate.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The served package, run with npx in a temporary home. */
class ConnectCommandTest {

    private static final String OPENCODE = ".config/opencode/supermemory.jsonc";
    private static final String MINE = "{\r\n  // Fewer is better.\r\n  \"maxMemories\": 3\r\n}\r\n";
    private static final String UNREVOKED = "SELECT cli FROM token WHERE team_id = ? AND revoked_at IS NULL";

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Browser ana = team.person("Ana", "member");
    private final NodeScript npx = new NodeScript("connect/npx.js", gateway.url());
    private final Path checkout = npx.home().resolve("my harbour");

    @BeforeEach
    void furnishTheHome() throws IOException, InterruptedException {
        for (String folder : List.of(".config/opencode", ".omp/plugins/omp-supermemory", ".claude", "my harbour")) {
            Files.createDirectories(npx.home().resolve(folder));
        }
        Files.writeString(npx.home().resolve(OPENCODE), MINE);
        git("init", "--quiet");
        git("remote", "add", "origin", "https://bot:hunter2@git.example/port/harbour.git");
    }

    @AfterEach
    void removeTheHome() {
        npx.close();
    }

    @Test
    void aLaptopIsConnectedCheckedAndDisconnected() throws IOException {
        assertThat(withOneApproval("--yes").expectSuccess().output())
                .contains("Connected: omp, claude-code, opencode.", "now leads to the pool of repo_harbour__")
                .contains("harbour.git go to team " + team.name())
                .doesNotContain("hunter2", "Warning")
                .doesNotContainPattern("sm_[0-9a-f]{64}");
        assertThat(liveTokens()).containsExactlyInAnyOrder("omp", "claude-code", "opencode");

        String note = "Berths are booked in " + Agent.marker() + ".";
        assertThat(savedAndRecalledByOpencode(note)).isEqualTo(note);
        assertThat(run().expectSuccess().output()).contains("No file needed a change.");

        assertThat(run("doctor").expectSuccess().output())
                .contains("Ana, member of team " + team.name(), "source opencode on anas-laptop", "recalled it")
                .containsPattern("omp_project_\\w{16} -> repository:repo_harbour__\\w{16} \\(rule 5\\)");
        Agent.eventually(() -> assertThat(FakeUpstream.shared().documentsContaining("The Memgate doctor saved"))
                .isEmpty());

        // OpenCode prefers this variable to its file, so the token in that file is no longer safe.
        npx.with("SUPERMEMORY_API_URL", "http://127.0.0.1:9");
        assertThat(run("--yes").output()).contains("Skipping opencode");
        assertThat(liveTokens()).containsExactlyInAnyOrder("omp", "claude-code");
        npx.with("SUPERMEMORY_API_URL", "");

        run("undo", "--yes").expectSuccess();
        assertThat(liveTokens()).isEmpty();
        assertThat(npx.home().resolve(OPENCODE)).content().isEqualTo(MINE);
        assertThat(npx.home().resolve(".config/memgate-connect")).isEmptyDirectory();
        assertThat(npx.home().resolve(".claude")).isEmptyDirectory();
        assertThat(npx.home().resolve(".bashrc")).doesNotExist();
    }

    @Test
    @Tag("long")
    void aLinkFollowsItsDirectoryOnlyWithAYes() throws IOException, InterruptedException {
        withOneApproval("--yes").expectSuccess();
        git("remote", "set-url", "origin", "https://git.example/port/diary.git");

        assertThat(run().output())
                .contains(
                        "still go to the team's pool for https://git.example/port/harbour.git", "Nothing was changed");
        assertThat(links()).hasSize(2).allMatch(tag -> tag.startsWith("repo_harbour__"));
        run("--yes").expectSuccess();
        assertThat(links()).hasSize(2).allMatch(tag -> tag.startsWith("repo_diary__"));

        git("remote", "remove", "origin");
        assertThat(run("--yes").expectSuccess().output()).contains("Unlink omp_project_");
        assertThat(links()).isEmpty();
    }

    @Test
    @Tag("long")
    void undoWithNoLiveTokenSaysWhatIsLeftAndThenSignsInToFinish() throws IOException {
        withOneApproval("--yes").expectSuccess();
        Path journal = npx.home().resolve(".config/memgate-connect/journal.json");
        for (var token : Json.MAPPER.readTree(Files.readString(journal)).path("tokens")) {
            gateway.client(token.asString()).delete("/self/token").expect(204);
        }

        Result first = run("undo", "--yes");

        assertThat(first.exitCode()).isOne();
        assertThat(first.output()).contains("Still linked", "omp_project_").doesNotContain("Undone");
        assertThat(links()).hasSize(2);

        assertThat(withOneApproval("undo", "--yes").expectSuccess().output()).contains("Undone");
        assertThat(links()).isEmpty();
        assertThat(liveTokens()).isEmpty();
        assertThat(journal).doesNotExist();
    }

    @Test
    @Tag("long")
    void aClientThatBecomesUnsafeKeepsTheAddressesAndItsOldKeyIsNamed() throws IOException {
        Files.createDirectories(npx.home().resolve(".cursor/plugins/cursor-supermemory"));
        withOneApproval("--yes").expectSuccess();
        Files.writeString(npx.home().resolve(".cursor/mcp.json"), "{\"env\": \"${env:SUPERMEMORY_API_KEY}\"}");
        Files.writeString(
                Files.createDirectories(npx.home().resolve(".config/cursor")).resolve("supermemory.json"),
                "{\"apiKey\": \"sm_old\"}");

        for (int rerun = 0; rerun < 2; rerun++) {
            assertThat(run("--yes").output()).contains("Skipping cursor", "supermemory.json holds a key");
            String launchers = Files.readString(npx.home().resolve(".config/memgate-connect/launchers.sh"));
            assertThat(launchers.substring(launchers.indexOf("function cursor")))
                    .contains("SUPERMEMORY_API_KEY=''")
                    .contains("BASE_URL='" + gateway.url(), "API_URL='" + gateway.url())
                    .contains("MCP_URL='" + gateway.url(), "AUTH_URL='" + gateway.url());
            assertThat(liveTokens()).containsExactlyInAnyOrder("omp", "claude-code", "opencode");
        }
    }

    @Test
    void aGivenTokenNeedsNoBrowserAndOutlivesUndo() {
        var token = team.member("robot").token();
        assertThat(npx.with("MEMGATE_TOKEN", "sm_" + "0".repeat(64))
                        .run(".", gateway.url(), "--yes")
                        .output())
                .contains("refuses the token in MEMGATE_TOKEN");

        npx.with("MEMGATE_TOKEN", token.secret() + "\r\n");
        assertThat(run("--yes").expectSuccess().output()).contains("Connected: omp, claude-code, opencode.");
        run("undo", "--yes").expectSuccess();

        gateway.client(token.secret()).get("/self/token").expect(200);
    }

    @Test
    void managedSettingsHoldTheAddressAndNoToken() {
        for (String host : List.of("claude-code", "codex", "opencode", "gemini-cli", "cursor")) {
            assertThat(gateway.anonymous()
                            .get("/connect/managed/" + host)
                            .expect(200)
                            .text())
                    .contains("memgate-connect/program/hooks/")
                    .doesNotContain("{{", "sm_");
        }
        assertThat(gateway.anonymous()
                        .get("/connect/managed/claude-code")
                        .json()
                        .at("/env/SUPERMEMORY_MCP_URL")
                        .asString())
                .isEqualTo(gateway.url() + "/mcp");
        gateway.anonymous().get("/connect/managed/omp").expect(404);
    }

    @Test
    @Tag("long")
    void aTokenThatCannotFollowIsNamedAndReplacedAndItsSuccessorIsRenewed() throws IOException {
        TestTeam owning = Admin.of(gateway)
                .team(Map.of(
                        "pins",
                        List.of(Map.of(
                                "pool", "harbour", "remotes", List.of("https://git.example/port/harbour.git")))));
        String link = gateway.admin()
                .post(owning.path() + "/invitations", Map.of("role", "member"))
                .json()
                .path("url")
                .asString();
        ana.open(link).submit("/auth/invitation").expect(200);
        ana.open("/auth/connect?callback=http://localhost:19876/callback&client=claude_code")
                .submit("/auth/connect", "machine", "old", "team", team.name());
        String old = ana.location().replaceAll(".*apikey=(\\w+).*", "$1");
        gateway.sql("UPDATE token SET follows = false WHERE team_id = ?", team.id());
        Path journal = Files.createDirectories(npx.home().resolve(".config/memgate-connect"))
                .resolve("journal.json");
        Files.writeString(
                journal,
                Json.MAPPER.writeValueAsString(Map.of(
                        "origin",
                        gateway.url(),
                        "tokens",
                        Map.of("claude-code", old),
                        "links",
                        List.of(),
                        "files",
                        Map.of())));

        assertThat(run("doctor").output()).containsPattern("PROBLEM +Project notes for \\S+ stay private.*connect");
        assertThat(withOneApproval("--yes").expectSuccess().output())
                .contains("Replace the token of claude-code", "go to team " + owning.name());
        gateway.client(old).get("/self/token").expect(401);

        var saved = (ObjectNode) Json.MAPPER.readTree(Files.readString(journal));
        assertThat(saved.at("/renewAt/claude-code").asLong()).isGreaterThan(System.currentTimeMillis());
        saved.putObject("renewAt").put("claude-code", 1);
        Files.writeString(journal, saved.toString());
        try (var upkeep = new NodeScript(
                journal.resolveSibling("program/hooks/background.js").toString(), gateway.url())) {
            upkeep.with("HOME", npx.home().toString()).run().expectSuccess();
        }
        String renewed = Json.MAPPER
                .readTree(Files.readString(journal))
                .at("/tokens/claude-code")
                .asString();
        assertThat(renewed).isNotEqualTo(saved.at("/tokens/claude-code").asString());
        gateway.client(renewed).get("/self/token").expect(200);
    }

    @Test
    void nothingChangesWithoutAYes() {
        Result refused = run();

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.output()).contains(OPENCODE, "add baseUrl: " + gateway.url(), "Nothing was changed");
        assertThat(refused.output()).contains("Everybody in your team can read the notes");
        assertThat(npx.home().resolve(OPENCODE)).content().isEqualTo(MINE);
        assertThat(npx.home().resolve(".config/memgate-connect")).doesNotExist();
    }

    @Test
    void theDoctorNamesTheMissingAddressesAndARevokedToken() {
        var token = team.member("ana").token();
        token.revoke();
        npx.with("SUPERMEMORY_API_URL", gateway.url()).with("SUPERMEMORY_API_KEY", token.secret());

        Result result = run("doctor");

        assertThat(result.exitCode()).isOne();
        assertThat(result.refused()).isEmpty();
        assertThat(result.output())
                .contains("BASE_URL is not set", "MCP_URL is not set", "AUTH_URL is not set")
                .contains("the gateway is up, and refuses this token (token_revoked)")
                .doesNotContain("API_URL is not set", "unreachable");
    }

    @Test
    void theDoctorBlamesNoTokenForAGatewayThatIsDown() {
        String silent = "http://127.0.0.1:" + Ports.free();
        try (var elsewhere = Gateway.start(Map.of("MEMGATE_PUBLIC_URL", silent));
                var script = new NodeScript("connect/npx.js", elsewhere.url(), silent)) {
            Result result =
                    script.with("SUPERMEMORY_API_KEY", "sm_" + "0".repeat(64)).run(".", elsewhere.url(), "doctor");

            assertThat(result.exitCode()).isOne();
            assertThat(result.output())
                    .contains("The gateway at " + silent + " is unreachable (ECONNREFUSED)", "API_URL is not set")
                    .doesNotContain("refuses");
        }
    }

    private Result withOneApproval(String... words) {
        String pending = "SELECT user_code FROM device_grant WHERE client_id = 'memgate-connect' AND state = 'PENDING'";
        var running = CompletableFuture.supplyAsync(() -> run(words));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> running.isDone() || !gateway.sql(pending).isEmpty());
        for (var grant : gateway.sql(pending)) {
            ana.open("/auth/device?user_code=" + grant.get("user_code"))
                    .submit("/auth/device")
                    .submit("/auth/device/approve", "machine", "anas-laptop", "team", team.name())
                    .expect(200);
        }
        return running.join();
    }

    private String savedAndRecalledByOpencode(String note) {
        try (var opencode = new NodeScript("connect/opencode.js", gateway.url())) {
            String home = npx.home().toString();
            return opencode.with("HOME", home)
                    .with("USERPROFILE", home)
                    .run(checkout.toString(), note)
                    .expectSuccess()
                    .json()
                    .path("recalled")
                    .asString();
        }
    }

    private List<String> links() {
        return gateway.sql("SELECT repository_tag FROM tag_link WHERE team_id = ?", team.id()).stream()
                .map(row -> String.valueOf(row.get("repository_tag")))
                .toList();
    }

    private List<Object> liveTokens() {
        return gateway.sql(UNREVOKED, team.id()).stream()
                .map(row -> row.get("cli"))
                .toList();
    }

    private Result run(String... words) {
        return npx.run(Stream.concat(Stream.of(checkout.toString(), gateway.url()), Stream.of(words))
                .toArray(String[]::new));
    }

    private void git(String... words) throws IOException, InterruptedException {
        var command = Stream.concat(Stream.of("git", "-C", checkout.toString()), Stream.of(words));
        assertThat(new ProcessBuilder(command.toList()).start().waitFor()).isZero();
    }
}
