package dev.memgate.secret;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.audit.Verdict;
import dev.memgate.backup.Install;
import dev.memgate.command.CommandContext;
import dev.memgate.database.DatabaseHeartbeat;
import dev.memgate.identity.SignInKeys;
import dev.memgate.identity.provider.ProviderGrants;
import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Relay;
import dev.memgate.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.Bean;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

@Tag("long")
class RotationTest {

    private static final String FIRST = "the-first-secret-0123456789abcdef0123";
    private static final String SECOND = "the-second-secret-0123456789abcdef012";
    private static final String THIRD = "the-third-secret-0123456789abcdef0123";

    private final String word = marker();

    @TempDir
    Path directory;

    /** Beans run in the order of their registration, so by now the gateway's own parts have done their work. */
    static class FailsLast {
        @Bean
        Rekeying failing() {
            return rotation -> Mono.error(new IllegalStateException("the disk is full"));
        }
    }

    @Test
    void twoRotationsLoseNothingAndRetireTheOldKeys() {
        try (var upstream = FakeUpstream.start();
                var gateway = Gateway.start(Map.of(
                        "MEMGATE_SECRET",
                        FIRST,
                        "MEMGATE_UPSTREAM_URL",
                        upstream.url(),
                        "MEMGATE_UPSTREAM_KEY",
                        FakeUpstream.KEY,
                        "MEMGATE_BREAKER_WINDOW",
                        "10000",
                        "MEMGATE_OUTBOX_LONGEST_BACKOFF",
                        "300ms"))) {
            Admin.TestTeam team = Admin.of(gateway).team();
            Agent ana = Agent.of(gateway, team.member("ana"));
            Browser browser = team.person("Bo", "owner");
            String bo = browser.id();
            gateway.bean(ProviderGrants.class)
                    .keep(UUID.fromString(bo), "refresh-token")
                    .block();
            ana.delivered(ana.append("main", "session", word + " one"));
            String letters = team.path() + "/dead-letters";
            String dead;
            try (var refusal = upstream.inject(Fault.refusesDocument())) {
                dead = ana.save("main", word + " refused");
                eventually(() -> assertThat(ana.states(dead)).containsExactly("failed"));
            }
            Fault outage = upstream.inject(Fault.status(503));
            String queued = ana.save("main", word + " queued");
            // More than is encrypted anew at a time.
            List<String> backlog =
                    IntStream.range(0, 510).mapToObj(i -> "backlog " + i).toList();
            ana.http()
                    .post("/v3/documents/batch", Map.of("containerTag", "main", "documents", backlog))
                    .expect(200);
            List<String> exportBefore = export(gateway, "");
            SignInKeys firstKeys = gateway.bean(SignInKeys.class);
            gateway.stop();
            // The command leaves its event unsealed, as a killed gateway would.
            Install.of(gateway.databaseUrl(), directory)
                    .with("MEMGATE_SECRET", FIRST)
                    .backup(directory.resolve("backup"))
                    .succeeds();
            Map<String, Object> firstTagged =
                    gateway.sql("SELECT body, tag FROM audit_inbox").get(0);

            gateway.restart(rotating(FIRST, SECOND));
            gateway.restart(rotating(SECOND, THIRD));
            outage.close();

            ana.delivered(queued);
            JsonNode letter = gateway.admin().get(letters).expect(200).json().at("/deadLetters/0");
            browser.api()
                    .post(letters + "/" + letter.path("id").asString() + "/retry", null)
                    .expect(204);
            eventually(() -> assertThat(ana.states(dead)).doesNotContain("failed", "accepted"));
            // Only the fingerprint of the first write can tell that this one repeats it.
            ana.delivered(ana.append("main", "session", word + " one\n" + word + " two"));
            eventually(
                    () -> assertThat(upstream.documentsContaining("backlog ")).hasSameSizeAs(backlog));
            assertThat(upstream.documentsContaining(word))
                    .extracting(document -> document.content().strip())
                    .containsExactlyInAnyOrder(word + " one", word + " two", word + " refused", word + " queued");
            assertThat(browser.id()).isEqualTo(bo);
            String grant = gateway.sql("SELECT sealed FROM provider_grant")
                    .get(0)
                    .get("sealed")
                    .toString();
            assertThat(gateway.bean(SignInKeys.class).open(grant)).contains("refresh-token");
            assertThat(firstKeys.open(grant)).isEmpty();

            List<String> export = export(gateway, "");
            List<JsonNode> handovers = export.stream()
                    .filter(line -> line.contains("secret.rotate"))
                    .map(line -> Json.MAPPER.readTree(line).path("details"))
                    .toList();
            String firstKey = handovers.get(0).path("previousKey").asString();
            Verdict.of(export, "--key", handovers.get(1).path("key").asString()).passes();
            Verdict.of(exportBefore, "--key", firstKey).passes();
            assertThat(Verdict.of(export, "--key", firstKey).status()).isOne();
            assertThat(export)
                    .containsAll(exportBefore.stream()
                            .filter(line -> !line.contains("\"signature\""))
                            .toList())
                    .anyMatch(line -> line.contains("backup.create"))
                    .noneMatch(line -> line.contains("audit.seal"));
            String cursor = Json.MAPPER
                    .readTree(exportBefore.get(exportBefore.size() - 1))
                    .path("next")
                    .asString();
            Verdict.of(export(gateway, "?cursor=" + cursor)).passes();

            gateway.sql(
                    "INSERT INTO audit_inbox (body, tag) VALUES (?, ?)",
                    firstTagged.get("body"),
                    firstTagged.get("tag"));
            assertThat(export(gateway, "")).anyMatch(line -> line.contains("event_not_genuine"));
        }
    }

    @Test
    void aReplicaWithTheOldSecretPreventsARotationOrIsShutOutByIt() throws IOException {
        try (var database = TestDatabase.create();
                var relay =
                        new Relay(database.address().host(), database.address().port());
                var old = Gateway.start(Map.of(
                        "MEMGATE_SECRET", FIRST, "MEMGATE_DATABASE_URL", database.url("127.0.0.1", relay.port())))) {
            String token = Admin.of(old).team().member("ana").token().secret();
            Install rotating = Install.of(database.url(), directory)
                    .with("MEMGATE_PREVIOUS_SECRET", FIRST)
                    .with("MEMGATE_SECRET", SECOND);

            refused(() -> Gateway.start(rotating.variables()), "in use by a running gateway");
            String id = new Agent(old.client(token)).save("main", word + " before");

            relay.refuse();
            eventually(
                    () -> assertThat(old.bean(DatabaseHeartbeat.class).isUp()).isFalse());
            try (var fresh = Gateway.start(rotating.variables())) {
                relay.pass();

                eventually(() -> assertThat(old.bean(DatabaseHeartbeat.class).isRefused())
                        .isTrue());
                old.anonymous().get("/v3/health").expect(503);
                old.client(token).post("/v3/documents", Map.of("content", word)).expect(503);
                var ana = new Agent(fresh.client(token));
                ana.delivered(id);
                ana.delivered(ana.save("main", word + " after"));
                assertThat(ana.recall("main", word)).containsExactlyInAnyOrder(word + " before", word + " after");
                Verdict.of(export(fresh, "")).passes();
            }

            Install retired = rotating.with("MEMGATE_SECRET", FIRST);
            refused(
                    () -> CommandContext.open(
                            retired.with("MEMGATE_PREVIOUS_SECRET", "").variables()),
                    "has retired");
            refused(
                    () -> Gateway.start(
                            retired.with("MEMGATE_PREVIOUS_SECRET", SECOND).variables()),
                    "has retired");
        }
    }

    @Test
    void anOldBackupIsRestoredAndRotatedWholeOrNotAtAllAndNoForgeryIsSigned() {
        Path file = directory.resolve("backup");
        try (var gateway = Gateway.start(Map.of("MEMGATE_SECRET", FIRST))) {
            Admin.of(gateway).team();
            gateway.stop();
            gateway.sql("INSERT INTO audit_checkpoint SELECT 'retention', seq, replace(line, 'checkpoint', 'retention')"
                    + " FROM audit_checkpoint");
            Install.of(gateway.databaseUrl(), directory)
                    .with("MEMGATE_SECRET", FIRST)
                    .backup(file)
                    .succeeds();
        }
        try (var database = TestDatabase.create()) {
            Install install = Install.of(database.url(), directory)
                    .with("MEMGATE_PREVIOUS_SECRET", FIRST)
                    .with("MEMGATE_SECRET", SECOND);
            install.restore(file).succeeds();
            String state = "SELECT line FROM audit_checkpoint UNION SELECT tag FROM audit_inbox"
                    + " UNION SELECT fingerprint FROM secret_fingerprint ORDER BY 1";
            List<Map<String, Object>> before = TestDatabase.sql(database.address(), state);

            refused(() -> Gateway.start(install.variables(), FailsLast.class), "the disk is full");
            assertThat(TestDatabase.sql(database.address(), state)).isEqualTo(before);

            try (var gateway = Gateway.start(install.variables())) {
                List<String> export = export(gateway, "");
                Verdict.of(export).passes();
                // Had the forged statement been signed, the export would begin after it.
                assertThat(Json.MAPPER.readTree(export.get(1)).path("seq").asLong())
                        .isOne();
                assertThat(export).anyMatch(line -> line.contains("secret.rotate"));
            }
        }
    }

    private static Map<String, String> rotating(String from, String to) {
        return Map.of("MEMGATE_PREVIOUS_SECRET", from, "MEMGATE_SECRET", to);
    }

    private static void refused(ThrowingCallable start, String words) {
        assertThatThrownBy(start)
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .hasMessageContaining(words));
    }

    private static List<String> export(Gateway gateway, String query) {
        return gateway.admin()
                .get("/api/audit/export" + query)
                .expect(200)
                .text()
                .lines()
                .toList();
    }
}
