package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.marker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.springframework.web.util.UriUtils;

/**
 * Members of two teams write under random policies and tags. Then each one tries random routes on everything that they
 * have no right to. The test decides who has a right from the rules as documented, not by asking the gateway's code.
 */
class IsolationPropertyTest {

    private static final String PATH = "omp_project_e6ada38639c22e58";
    private static final String USER = "codex_user_b5fc85e55755f9e0";
    private static final List<String> TAGS = List.of(
            REPOSITORY,
            PATH,
            USER,
            "user_project_e6ada38639c22e58",
            "main",
            "ours",
            "sm_project_default",
            "../a b/é",
            "shared:work");
    private static final List<Map<String, Object>> METADATA = List.of(
            Map.of(),
            Map.of("sm_scope", "project"),
            Map.of("sm_scope", "personal"),
            TRANSCRIPT,
            Map.of("sessionId", "s"));
    private static final List<String> ROLES = List.of("owner", "member", "reader");
    private static final String COMMON_WORD = "pelican";
    private static final int ATTEMPTS_PER_SECRET = 4;

    record Rules(boolean userPool, boolean projectPool, boolean sharedCaptures, boolean pin, boolean local) {

        Map<String, Object> policy() {
            Map<String, Object> policy = new HashMap<>();
            policy.put("userPool", userPool ? "work" : null);
            policy.put("projectPool", projectPool ? "work" : null);
            policy.put("captures", sharedCaptures ? "shared" : "private");
            policy.put("store", local ? "local" : "default");
            policy.put("pins", pin ? List.of(Map.of("pool", "work", "tags", List.of("ours"))) : List.of());
            policy.put("limits", Map.of("recallBurst", 10_000));
            return policy;
        }

        boolean shares(String tag, Map<String, Object> metadata) {
            boolean sharedPool = tag.equals(REPOSITORY)
                    || (tag.equals(PATH) && projectPool)
                    || (tag.equals(USER) && userPool)
                    || (tag.equals("ours") && pin);
            boolean transcript = metadata.containsKey("sessionId") || metadata.containsKey("sm_capture_mode");
            return sharedPool && (transcript ? sharedCaptures : !"personal".equals(metadata.get("sm_scope")));
        }
    }

    record Plan(int author, String tag, Map<String, Object> metadata, boolean v5, boolean withCustomId) {}

    private record Person(int team, String role, Agent agent) {}

    private record Written(Person author, String tag, boolean shared, String word, String id, String memoryId) {

        boolean isOpenTo(Person person) {
            return person.equals(author) || (shared && person.team() == author.team());
        }
    }

    @Provide
    Arbitrary<List<Rules>> rules() {
        Arbitrary<Boolean> coin = Arbitraries.of(true, false);
        return Combinators.combine(coin, coin, coin, coin, coin)
                .as(Rules::new)
                .list()
                .ofSize(2);
    }

    @Provide
    Arbitrary<List<Plan>> plans() {
        Arbitrary<Boolean> coin = Arbitraries.of(true, false);
        return Combinators.combine(
                        Arbitraries.of(0, 1, 2, 3), Arbitraries.of(TAGS), Arbitraries.of(METADATA), coin, coin)
                .as(Plan::new)
                .list()
                .ofSize(5);
    }

    @Property(tries = 8, seed = "20261225", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void nobodyReadsOrChangesWhatIsNotTheirs(
            @ForAll("rules") List<Rules> rules, @ForAll("plans") List<Plan> plans, @ForAll Random random) {
        List<Admin.TestTeam> teams = rules.stream()
                .map(one -> Admin.of(Gateway.shared()).team(one.policy()))
                .toList();
        List<Person> people = IntStream.range(0, 4)
                .mapToObj(i -> {
                    String role = ROLES.get(random.nextInt(ROLES.size()));
                    return new Person(
                            i / 3,
                            role,
                            Agent.of(Gateway.shared(), teams.get(i / 3).member("m" + i % 3, role)));
                })
                .toList();
        List<Written> all = plans.stream()
                .flatMap(plan -> write(people.get(plan.author()), rules.get(plan.author() / 3), plan).stream())
                .toList();
        long changesBefore = upstreamChanges(teams);

        for (Person person : people) {
            List<Written> closed =
                    all.stream().filter(written -> !written.isOpenTo(person)).toList();
            String seen = Stream.concat(
                            all.stream()
                                    .map(Written::tag)
                                    .distinct()
                                    .map(tag -> person.agent().everything(tag, COMMON_WORD)),
                            Stream.of(person.agent()
                                    .http()
                                    .get("/v3/documents/processing")
                                    .text()))
                    .collect(Collectors.joining());
            all.forEach(written -> assertThat(seen.contains(written.word()))
                    .as("%s sees %s", person, written)
                    .isEqualTo(written.isOpenTo(person)));
            closed.forEach(written -> {
                assertThat(seen).doesNotContain(written.id());
                probe(person.agent().http(), written, random);
            });
        }

        assertThat(upstreamChanges(teams)).isEqualTo(changesBefore);
        for (Written written : all) {
            assertThat(written.author()
                            .agent()
                            .get(written.id())
                            .path("content")
                            .asString())
                    .contains(written.word());
            assertThat(written.author().agent().recall(written.tag(), written.word()))
                    .isNotEmpty();
        }
    }

    private static Optional<Written> write(Person author, Rules rules, Plan plan) {
        String word = marker();
        Map<String, Object> body =
                new HashMap<>(Map.of("content", COMMON_WORD + " " + word, "metadata", plan.metadata()));
        if (plan.withCustomId()) {
            body.put(plan.v5() ? "id" : "customId", "session");
        }
        if (!plan.v5()) {
            body.put("containerTag", plan.tag());
        }
        Reply reply =
                author.agent().http().post(plan.v5() ? namespace(plan.tag()) + "/document" : "/v3/documents", body);
        boolean shared = rules.shares(plan.tag(), plan.metadata());
        if (reply.status() == 403) {
            assertThat(shared && author.role().equals("reader")).isTrue();
            assertThat(FakeUpstream.shared().requests(word)).isEmpty();
            return Optional.empty();
        }
        String id = author.agent().delivered(reply.expect(200).json().path("id").asString());
        String memoryId = author.agent().hits(plan.tag(), word).at("/0/id").asString();
        return Optional.of(
                new Written(author, plan.tag(), shared && !author.role().equals("reader"), word, id, memoryId));
    }

    /** What belongs to somebody else must be answered exactly as what does not exist. */
    private static void probe(Client http, Written written, Random random) {
        String tag = random.nextBoolean() ? written.tag() : TAGS.get(random.nextInt(TAGS.size()));
        String id = random.nextBoolean() ? written.id() : written.memoryId();
        String namespace = namespace(tag);
        Map<String, Object> ids = Map.of("ids", List.of(written.id(), written.memoryId()));
        List<Runnable> attempts = new ArrayList<>(List.of(
                () -> missing(http.get("/v3/documents/" + id)),
                () -> missing(http.get("/v3/documents/" + id + "/chunks")),
                () -> missing(http.post("/v3/search", Map.of("q", COMMON_WORD, "docId", id))),
                () -> missing(http.patch("/v3/documents/" + id, Map.of("content", "x"))),
                () -> missing(http.delete("/v3/documents/" + id)),
                () -> missing(http.delete("/v4/memories", Map.of("containerTag", tag, "id", id))),
                () -> missing(http.delete(
                        "/v4/memories", Map.of("containerTag", tag, "content", COMMON_WORD + " " + written.word()))),
                () -> missing(http.patch("/v4/memories", Map.of("containerTag", tag, "id", id, "newContent", "x"))),
                () -> missing(http.get(namespace + "/document/" + id)),
                () -> missing(http.get(namespace + "/memories/" + id)),
                () -> missing(http.patch(namespace + "/document/" + id, Map.of("content", "x"))),
                () -> none(http.delete("/v3/documents/bulk", ids), "deletedCount"),
                () -> none(http.delete(namespace + "/document", ids), "count"),
                () -> none(http.delete(namespace + "/memories", ids), "count")));
        Collections.shuffle(attempts, random);
        attempts.subList(0, ATTEMPTS_PER_SECRET).forEach(Runnable::run);
    }

    private static void missing(Reply reply) {
        assertThat(reply.expect(404).json().path("error").asString()).matches("(Document|Memory) not found\\.");
    }

    private static void none(Reply reply, String count) {
        assertThat(reply.expect(200).json().required(count).asInt()).isZero();
    }

    private static long upstreamChanges(List<Admin.TestTeam> teams) {
        return teams.stream()
                .flatMap(team -> FakeUpstream.shared().requests(team.name() + ":").stream())
                .filter(request -> request.isWrite() && !request.contains("dryRun"))
                .count();
    }

    private static String namespace(String tag) {
        return "/ns/" + UriUtils.encode(tag, UTF_8);
    }
}
