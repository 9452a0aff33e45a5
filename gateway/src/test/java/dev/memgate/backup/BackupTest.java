package dev.memgate.backup;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.audit.Verdict;
import dev.memgate.database.DatabaseAddress;
import dev.memgate.database.EmbeddedPostgres;
import dev.memgate.input.Json;
import dev.memgate.settings.DataHome;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {

    private static final Map<String, Object> LOCAL = Map.of("store", "local", "limits", Map.of("recallBurst", 10_000));

    @TempDir
    Path directory;

    private record Saved(String token, String id, String text) {}

    @Test
    @Tag("long")
    void aBackupOfTheEmbeddedDatabaseUnderLoadRestoresIntoAnExternalOne() throws IOException {
        Path file = directory.resolve("backup");
        String word = marker();
        var acknowledged = new CopyOnWriteArrayList<Saved>();
        List<Saved> before;
        List<String> auditBefore;
        Admin.TestToken revoked;
        Saved queued;
        try (var upstream = FakeUpstream.start();
                var external = new OwnedDatabase()) {
            Install source = Install.of("", directory.resolve("home"))
                    .with("MEMGATE_UPSTREAM_URL", upstream.url())
                    .with("MEMGATE_UPSTREAM_KEY", FakeUpstream.KEY)
                    .with("MEMGATE_OUTBOX_LONGEST_BACKOFF", "300ms");
            Fault outage = upstream.inject(Fault.status(503));
            try (var gateway = Gateway.start(source.variables())) {
                queued = save(gateway, Admin.of(gateway).team().member("bo"), word + " queued");
                Admin.TestTeam team = Admin.of(gateway).team(LOCAL);
                revoked = team.member("leaver").token();
                revoked.revoke();
                var loading = new AtomicBoolean(true);
                List<CompletableFuture<Void>> load = Stream.of("ana", "cy", "di")
                        .map(team::member)
                        .map(member -> CompletableFuture.runAsync(
                                () -> {
                                    while (loading.get()) {
                                        acknowledged.add(save(gateway, member, word + " " + marker()));
                                    }
                                },
                                task -> new Thread(task).start()))
                        .toList();
                try {
                    eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(20));
                    auditBefore = events(export(gateway));
                    before = List.copyOf(acknowledged);

                    source.backup(file).succeeds();

                    int duringBackup = acknowledged.size();
                    eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(duringBackup));
                } finally {
                    loading.set(false);
                    load.forEach(CompletableFuture::join);
                }
                outage.close();
                new Agent(gateway.client(queued.token())).delivered(queued.id());
                assertThat(Events.outline(gateway, AuditSearchTerm.ACTION, "backup.create"))
                        .hasSize(1);
            }
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(word, Install.SECRET);

            Install target = source.with("MEMGATE_DATABASE_URL", external.url());
            target.restore(file).succeeds();

            try (var gateway = Gateway.start(target.variables())) {
                for (Saved saved : before) {
                    var agent = new Agent(gateway.client(saved.token()));
                    agent.delivered(saved.id());
                    assertThat(agent.recall("main", saved.text().substring(word.length() + 1)))
                            .contains(saved.text());
                }
                gateway.client(revoked.secret())
                        .post("/v4/search", Map.of("q", word))
                        .expect(401);
                var bo = new Agent(gateway.client(queued.token()));
                bo.delivered(queued.id());
                bo.delivered(bo.save("another", word + " later"));
                // Both gateways have delivered the queued one.
                assertThat(upstream.documents())
                        .extracting(FakeUpstream.Document::content)
                        .containsExactlyInAnyOrder(queued.text(), word + " later");

                List<String> export = export(gateway);
                Verdict.of(export).passes();
                assertThat(events(export)).startsWith(auditBefore.toArray(String[]::new));
                assertThat(export).anyMatch(line -> line.contains("backup.restore"));
                assertOneMoment(gateway);
            }
        }
    }

    @Test
    void everyTableComesBackAsItWasInANewEmbeddedDatabase() {
        Path file = directory.resolve("backup");
        Map<String, String> contents;
        try (var gateway = Gateway.start(Map.of("MEMGATE_SECRET", Install.SECRET))) {
            Admin.TestTeam team = Admin.of(gateway).team(LOCAL);
            team.person("Zoë", "owner");
            Agent ana = Agent.of(gateway, team.member("ana"));
            ana.delivered(ana.save("main", "tab\t, line\r\n\\.\n, \\N, \"quote\" and 記憶 🙂", Map.of("key", "\\")));
            export(gateway);
            gateway.sql("UPDATE audit_segment SET opened_at = now() - interval '31 days'");
            ana.recall("main", "quote");
            gateway.stop();
            contents = contents(DatabaseAddress.parse(gateway.databaseUrl()));
            gateway.sql("CREATE TABLE operators_notes AS SELECT generate_series(1, 3) AS note");

            Install.of(gateway.databaseUrl(), directory).backup(file).succeeds();
        }

        Path home = directory.resolve("home");
        assertThat(Install.of("", home).restore(file).succeeds().output())
                .contains("Left out, as Memgate did not make them: operators_notes");

        try (var postgres = EmbeddedPostgres.start(new DataHome(home), 20)) {
            TestDatabase.sql(postgres.address(), """
                    DELETE FROM audit_inbox WHERE body LIKE '%backup.restore%';
                    SELECT setval('audit_inbox_id_seq', last_value - 1) FROM audit_inbox_id_seq""");
            assertThat(contents(postgres.address()))
                    .containsKeys("local_chunk", "audit_block")
                    .isEqualTo(contents);
        }
    }

    /** A document, its audit event and its queued or stored text commit together, so one moment has all or none. */
    private static void assertOneMoment(Gateway gateway) {
        eventually(() -> assertThat(gateway.sql("SELECT id FROM outbox")).isEmpty());
        assertThat(export(gateway).stream()
                        .map(Json.MAPPER::readTree)
                        .filter(line -> line.has("pools"))
                        .flatMap(event -> event.path("changed").valueStream())
                        .map(id -> Map.<String, Object>of("id", id.asString())))
                .containsExactlyInAnyOrderElementsOf(gateway.sql("SELECT id FROM document"));
        assertThat(gateway.sql("SELECT id FROM local_part")).containsExactlyInAnyOrderElementsOf(gateway.sql("""
                        SELECT part.id FROM part JOIN side ON side.id = side_id JOIN pool ON pool.id = pool_id
                        WHERE store = 'local'"""));
    }

    /** With a new token each time, so that tokens are part of the load. */
    private static Saved save(Gateway gateway, Admin.TestMember member, String text) {
        String token = member.token().secret();
        return new Saved(token, new Agent(gateway.client(token)).save("main", text), text);
    }

    private static List<String> export(Gateway gateway) {
        return gateway.admin()
                .get("/api/audit/export")
                .expect(200)
                .text()
                .lines()
                .toList();
    }

    private static List<String> events(List<String> export) {
        return export.stream()
                .filter(line -> line.startsWith("{\"type\":\"event\""))
                .toList();
    }

    /** The rows of every table, and the sequences, constraints and indexes. */
    private static Map<String, String> contents(DatabaseAddress database) {
        var queries = new TreeMap<>(Map.of(
                "sequences", "SELECT sequencename, last_value FROM pg_sequences",
                "indexes", "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'",
                "constraints",
                        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"
                                + " WHERE connamespace = 'public'::regnamespace"));
        TestDatabase.sql(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
                .forEach(row -> queries.put(row.get("tablename").toString(), "TABLE " + row.get("tablename")));
        queries.replaceAll(
                (name, query) -> TestDatabase.sql(database, "SELECT found::text FROM (" + query + ") found").stream()
                        .map(Object::toString)
                        .sorted()
                        .toList()
                        .toString());
        return queries;
    }
}
