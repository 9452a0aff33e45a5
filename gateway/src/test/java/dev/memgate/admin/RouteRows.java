package dev.memgate.admin;

import static dev.memgate.admin.Who.ADMINS;
import static dev.memgate.admin.Who.AUDITOR;
import static dev.memgate.admin.Who.MANAGERS;
import static dev.memgate.admin.Who.MEMBER;
import static dev.memgate.admin.Who.OVERSEERS;
import static dev.memgate.admin.Who.SIGNED_IN;
import static dev.memgate.admin.Who.TEAM;
import static dev.memgate.admin.Who.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.identity.Admission;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.McpCalls;
import dev.memgate.testing.OldClient;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Who may call each /api route, written down apart from the routes themselves, with a request that would succeed. */
final class RouteRows {

    /**
     * In the route, {@code {team}} is the team under test and {@code {name}} its service account.
     *
     * @param id makes a fresh thing of that team for the path's {@code {id}}, or a named pool for its {@code {pool}}
     */
    record Row(String route, Set<Who> allowed, Supplier<Object> id, Supplier<Object> body, String query) {

        Row id(Supplier<Object> fresh) {
            return new Row(route, allowed, fresh, body, query);
        }

        Row body(Supplier<Object> fresh) {
            return new Row(route, allowed, id, fresh, query);
        }

        Row query(String text) {
            return new Row(route, allowed, id, body, "?" + text);
        }
    }

    private static final String REASON = "a drill";
    private static final Map<String, String> ERASURE = Map.of("reason", REASON, "sharedMemories", "keep");

    private static final Map<String, String> JOB_RULE = Map.of("platform", "gitlab", "repositoryId", "22");

    private final Gateway gateway;
    private final TestTeam team;
    private final Browser member;
    private final Agent agent;
    private final String bystander;

    RouteRows(Gateway gateway, TestTeam team, Browser member) {
        this.gateway = gateway;
        this.team = team;
        this.member = member;
        this.agent = Agent.of(gateway, team.member("writer"));
        this.bystander = team.person("Bystander", "member").id();
    }

    List<Row> all() {
        return Stream.of(
                        people(),
                        teams(),
                        audit(),
                        incidents(),
                        deadLetters(),
                        reports(),
                        memories(),
                        curation(),
                        existingMemories())
                .flatMap(List::stream)
                .toList();
    }

    private List<Row> people() {
        return List.of(
                row("GET /api/me", SIGNED_IN),
                row("GET /api/me/tokens", SIGNED_IN),
                row("GET /api/people", with(ADMINS, AUDITOR)),
                row("PUT /api/people/{id}/roles", ADMINS).id(() -> bystander).body(() -> "{\"roles\": []}"),
                row("PUT /api/people/{id}/suspension", ADMINS).id(() -> bystander),
                row("DELETE /api/people/{id}/suspension", ADMINS).id(() -> bystander),
                row("GET /api/people/{id}/handover", with(ADMINS, AUDITOR)).id(() -> bystander),
                row("GET /api/holds", with(ADMINS, AUDITOR)),
                row("GET /api/holds/documents", with(ADMINS, AUDITOR)),
                row("PUT /api/people/{id}/hold", ADMINS).id(() -> bystander).body(() -> Map.of("reason", REASON)),
                row("DELETE /api/people/{id}/hold", ADMINS).id(() -> bystander),
                row("PUT /api/teams/{team}/hold", ADMINS).body(() -> Map.of("reason", REASON)),
                row("DELETE /api/teams/{team}/hold", ADMINS),
                row("GET /api/people/{id}/export", ADMINS).id(() -> bystander),
                row("PUT /api/people/{id}/erasure", ADMINS).id(this::leaver).body(() -> ERASURE),
                row("GET /api/people/{id}/erasure", with(ADMINS, AUDITOR)).id(this::erased));
    }

    private Object leaver() {
        return team.person("Leaver", "reader").id();
    }

    private Object erased() {
        Object id = leaver();
        gateway.admin().put("/api/people/" + id + "/erasure", ERASURE).expect(200);
        return id;
    }

    private List<Row> teams() {
        return List.of(
                row("GET /api/teams", SIGNED_IN),
                row("GET /api/teams/{team}", TEAM),
                row("PUT /api/teams/{team}", MANAGERS),
                row("GET /api/teams/{team}/members", TEAM),
                row("PUT /api/teams/{team}/members/{id}", MANAGERS).id(this::serviceAccount),
                row("DELETE /api/teams/{team}/members/{id}", MANAGERS).id(this::serviceAccount),
                row("PUT /api/teams/{team}/service-accounts/{name}", MANAGERS),
                row("POST /api/teams/{team}/service-accounts/{name}/tokens", MANAGERS)
                        .body(() -> Map.of("cli", "a", "machine", "b")),
                row("GET /api/teams/{team}/job-rules", OVERSEERS),
                row("POST /api/teams/{team}/service-accounts/{name}/job-rules", MANAGERS)
                        .body(() -> JOB_RULE),
                row("DELETE /api/teams/{team}/job-rules/{id}", MANAGERS)
                        .id(() -> create(team.path() + "/service-accounts/writer/job-rules", JOB_RULE)),
                row("GET /api/teams/{team}/invitations", OVERSEERS),
                row("POST /api/teams/{team}/invitations", MANAGERS),
                row("DELETE /api/teams/{team}/invitations/{id}", MANAGERS)
                        .id(() -> create(team.path() + "/invitations", "{}")),
                row("GET /api/teams/{team}/tokens", OVERSEERS),
                row("DELETE /api/tokens/{id}", with(MANAGERS, MEMBER)).id(this::membersToken));
    }

    private List<Row> audit() {
        return List.of(
                row("GET /api/audit/events", SIGNED_IN),
                row("GET /api/audit/events.csv", SIGNED_IN),
                row("GET /api/audit/export", with(ADMINS, AUDITOR)));
    }

    private List<Row> incidents() {
        Supplier<Object> quarantine = () -> Map.of("documentId", document(), "reason", REASON);
        Supplier<Object> purge = () -> Map.of("documentIds", List.of(document()), "reason", REASON);
        Client owner = team.person("Quinn", "owner").api();
        return List.of(
                row("POST /api/teams/{team}/traces", MANAGERS).body(() -> Map.of("text", "anything")),
                row("GET /api/documents/{id}", OVERSEERS).id(this::document),
                row("GET /api/documents/{id}/text", MANAGERS).id(this::document),
                row("GET /api/documents/{id}/exposure", OVERSEERS).id(this::document),
                row("POST /api/quarantines", MANAGERS).body(quarantine),
                row("GET /api/quarantines/{id}", OVERSEERS).id(() -> create("/api/quarantines", quarantine.get())),
                row("DELETE /api/quarantines/{id}", MANAGERS)
                        .id(() -> owner.post("/api/quarantines", quarantine.get())
                                .expect(200)
                                .json()
                                .path("id")
                                .asString()),
                row("GET /api/teams/{team}/quarantines", OVERSEERS),
                row("POST /api/purges", MANAGERS).body(purge),
                row("GET /api/purges/{id}", OVERSEERS).id(() -> create("/api/purges", purge.get())),
                row("GET /api/teams/{team}/purges", OVERSEERS),
                row("POST /api/teams/{team}/sweeps", MANAGERS).body(this::sweep),
                row("GET /api/sweeps/{id}", OVERSEERS).id(() -> create(team.path() + "/sweeps", sweep())),
                row("GET /api/teams/{team}/sweeps", OVERSEERS),
                row("POST /api/teams/{team}/private-looks", ADMINS)
                        .body(() -> Map.of("documentId", agent.save("own", "private"), "reason", REASON)),
                row("GET /api/teams/{team}/private-looks", OVERSEERS),
                row("GET /api/me/private-looks", SIGNED_IN));
    }

    private List<Row> deadLetters() {
        return List.of(
                row("GET /api/teams/{team}/dead-letters", OVERSEERS),
                row("POST /api/teams/{team}/dead-letters/{id}/retry", MANAGERS).id(this::deadLetter),
                row("DELETE /api/teams/{team}/dead-letters/{id}", MANAGERS).id(this::deadLetter));
    }

    private List<Row> reports() {
        Set<Who> anyOverseer = with(OVERSEERS, Who.OTHER_OWNER);
        return List.of(
                row("GET /api/overview", anyOverseer),
                row("GET /api/stores", anyOverseer),
                row("GET /api/fleet", with(ADMINS, AUDITOR)),
                row("GET /api/fleet/summary", with(ADMINS, AUDITOR)),
                row("GET /api/teams/{team}/policy/history", TEAM),
                row("POST /api/teams/{team}/policy/preview", MANAGERS),
                row("POST /api/teams/{team}/pins", MANAGERS).body(() -> Map.of("tag", "notes", "pool", "notes")),
                row("GET /api/teams/{team}/unpinned-tags", OVERSEERS),
                row("GET /api/teams/{team}/resolution", with(OVERSEERS, MEMBER)).query("memberId=" + member.id()),
                row("GET /api/teams/{team}/role-rules", OVERSEERS),
                row("GET /api/teams/{team}/machines", OVERSEERS),
                row("GET /api/teams/{team}/pools", TEAM),
                row("GET /api/teams/{team}/pools/{pool}", TEAM).id(this::document),
                row("GET /api/teams/{team}/outbox", OVERSEERS),
                row("GET /api/teams/{team}/receipts", OVERSEERS),
                row("GET /api/me/calls", SIGNED_IN),
                row("POST /api/audit/verification", with(ADMINS, AUDITOR)));
    }

    /** An organisation role opens none of these. A document is written first, so that {@code {pool}} exists. */
    private List<Row> memories() {
        Set<Who> inTeam = Set.of(Who.OWNER, MEMBER, Who.READER);
        Supplier<Object> search = () -> Map.of("query", "anything");
        return List.of(
                row("GET /api/teams/{team}/pools/{pool}/memories", inTeam).id(this::document),
                row("POST /api/teams/{team}/pools/{pool}/memories", Set.of(Who.OWNER, MEMBER))
                        .id(this::document)
                        .body(() -> Map.of("text", Agent.marker())),
                row("POST /api/teams/{team}/pools/{pool}/search", inTeam)
                        .id(this::document)
                        .body(search),
                row("GET /api/teams/{team}/memories/{id}", inTeam).id(this::document),
                row("DELETE /api/teams/{team}/memories/{id}", Set.of(Who.OWNER)).id(this::document),
                row("GET /api/teams/{team}/pools/{pool}/export", inTeam).id(this::document),
                row("POST /api/teams/{team}/import", inTeam)
                        .query("tag=main")
                        .body(() -> Map.of("text", Agent.marker())),
                row("DELETE /api/teams/{team}/imports/{id}", inTeam).id(UUID::randomUUID),
                row("GET /api/me/repositories", SIGNED_IN),
                row("PUT /api/me/teams/{team}/repositories", inTeam).body(() -> Map.of("repository", "unused")),
                row("DELETE /api/me/teams/{team}/repositories", inTeam).query("repository=unused"),
                row("GET /api/me/teams/{team}/pools", inTeam),
                row("GET /api/me/teams/{team}/memories", inTeam),
                row("POST /api/me/teams/{team}/search", inTeam).body(search),
                row("GET /api/me/teams/{team}/export", inTeam));
    }

    private List<Row> curation() {
        Set<Who> inTeam = Set.of(Who.OWNER, MEMBER, Who.READER);
        Set<Who> writers = Set.of(Who.OWNER, MEMBER);
        String note = "/api/teams/{team}/memories/{id}";
        Supplier<Object> text = () -> Map.of("text", Agent.marker());
        Client owner = team.person("Otto", "owner").api();
        return List.of(
                row("POST /api/teams/{team}/pools/{pool}/preview", writers)
                        .id(this::document)
                        .body(text),
                row("PUT " + note, writers).id(this::document).body(() -> Map.of("text", Agent.marker(), "version", 1)),
                row("GET " + note + "/history", inTeam).id(this::document),
                row("POST " + note + "/restore", writers)
                        .body(() -> Map.of("earlier", 1, "version", 2))
                        .id(() -> {
                            String id = document();
                            owner.put(team.path() + "/memories/" + id, Map.of("text", Agent.marker(), "version", 1))
                                    .expect(200);
                            return id;
                        }),
                row("PUT " + note + "/successor", writers).id(this::document).body(() -> Map.of("id", document())),
                row("POST " + note + "/flags", inTeam).id(this::document).body(() -> Map.of("reason", REASON)),
                row("PUT " + note + "/standing", Set.of(Who.OWNER)).id(this::document),
                row("DELETE " + note + "/standing", Set.of(Who.OWNER)).id(this::document),
                row("GET /api/teams/{team}/inbox", MANAGERS),
                row("GET /api/teams/{team}/inbox/count", MANAGERS),
                row("POST /api/teams/{team}/reviews/{id}", MANAGERS)
                        .id(this::inReview)
                        .body(() -> Map.of("decision", "approve")),
                row("DELETE /api/teams/{team}/flags/{id}", MANAGERS)
                        .id(() -> McpCalls.data(agent, "flag_memory", Map.of("id", document(), "reason", REASON))
                                .path("id")
                                .asString()),
                row("GET /api/teams/{team}/pools/{pool}/health", TEAM).id(this::document),
                row("GET /api/teams/{team}/subscriptions", TEAM),
                row("PUT /api/teams/{team}/pools/{pool}/company", ADMINS).id(this::namedPool),
                row("DELETE /api/teams/{team}/pools/{pool}/company", ADMINS).id(this::namedPool));
    }

    /** Every team of the gateway recalls it for a moment, so it holds nothing. */
    private Object namedPool() {
        team.policy(Map.of("pins", List.of(Map.of("pool", "empty", "tags", List.of("unused")))));
        return "shared:empty";
    }

    private Object inReview() {
        team.policy(Map.of("sharedWrites", "review"));
        String id = document();
        team.policy("{}");
        return id;
    }

    private List<Row> existingMemories() {
        Supplier<Object> old = () ->
                Map.of("namespace", OldClient.fresh("repo_old__").save("A note").namespace());
        return List.of(
                row("GET /api/teams/{team}/moves", OVERSEERS),
                row("POST /api/teams/{team}/moves", ADMINS).body(this::localPool),
                row("GET /api/namespaces", ADMINS),
                row("GET /api/teams/{team}/adoptions", OVERSEERS),
                row("POST /api/teams/{team}/adoptions", ADMINS).body(old),
                row("DELETE /api/teams/{team}/adoptions/{id}", ADMINS)
                        .id(() -> create(team.path() + "/adoptions", old.get())),
                row("POST /api/teams/{team}/copies/estimate", ADMINS).body(old),
                row("POST /api/teams/{team}/copies", ADMINS).body(old));
    }

    private static Row row(String route, Set<Who> allowed) {
        return new Row(route, allowed, () -> "", () -> null, "");
    }

    private Object localPool() {
        String tag = Agent.marker();
        team.policy(Map.of("store", "local"));
        agent.save(tag, "A note");
        team.policy("{}");
        return Map.of("pool", "private:tag:" + tag);
    }

    private Object serviceAccount() {
        return team.member(Admin.unique("bot")).id();
    }

    private Object membersToken() {
        return Admission.caller(gateway, member.connect("codex", Admin.unique("laptop")))
                .tokenId();
    }

    private String document() {
        return agent.save(Agent.REPOSITORY, Agent.marker());
    }

    private Object deadLetter() {
        String text = Agent.marker();
        try (var refusal = FakeUpstream.shared().inject(Fault.refusesDocument().containing(text))) {
            String document = agent.save(Agent.REPOSITORY, text);
            Agent.eventually(() -> assertThat(lettersOf(document)).hasSize(1));
            return lettersOf(document).get(0);
        }
    }

    /** There may be others: a letter that was retried can travel with the next document, and be refused with it. */
    private List<String> lettersOf(String document) {
        return gateway.admin()
                .get(team.path() + "/dead-letters")
                .json()
                .path("deadLetters")
                .valueStream()
                .filter(letter -> letter.path("documentId").asString().equals(document))
                .map(letter -> letter.path("id").asString())
                .toList();
    }

    /** A team may run only so many sweeps at once. */
    private Object sweep() {
        Agent.eventually(() ->
                assertThat(gateway.admin().get(team.path() + "/sweeps").text()).doesNotContain("running"));
        return Map.of("value", Agent.marker(), "reason", REASON);
    }

    private String create(String path, Object body) {
        return gateway.admin().post(path, body).expect(200).json().path("id").asString();
    }
}
