package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.admin.RouteRows.Row;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;

/** Calls every /api route as every kind of requester. A new route fails here until it has a row in {@link RouteRows}. */
class RouteWalkTest {

    private static final Gateway GATEWAY = Gateway.shared();
    private static final Map<Who, Client> CLIENTS = new EnumMap<>(Who.class);
    private static TestTeam team;
    private static Browser member;
    private static List<Row> rows;

    @BeforeAll
    static void cast() {
        team = Admin.of(GATEWAY).team();
        TestTeam other = Admin.of(GATEWAY).team();
        member = team.person("Member", "member");
        rows = new RouteRows(GATEWAY, team, member).all();
        CLIENTS.put(Who.ADMIN_TOKEN, GATEWAY.admin());
        CLIENTS.put(Who.ADMIN, inNoTeam(other, "admin"));
        CLIENTS.put(Who.AUDITOR, inNoTeam(other, "auditor"));
        CLIENTS.put(Who.OWNER, team.person("Owner", "owner").api());
        CLIENTS.put(Who.MEMBER, member.api());
        CLIENTS.put(Who.READER, team.person("Reader", "reader").api());
        CLIENTS.put(Who.OTHER_OWNER, other.person("Other owner", "owner").api());
        CLIENTS.put(Who.NO_TEAM, inNoTeam(other));
        CLIENTS.put(
                Who.AGENT_TOKEN,
                GATEWAY.client(team.member("ci", "owner").token().secret()));
        CLIENTS.put(Who.ANONYMOUS, GATEWAY.anonymous());
    }

    @Test
    void everyRouteHasARow() {
        var mapping = GATEWAY.bean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
        var routes = new ArrayList<String>();
        mapping.getHandlerMethods()
                .keySet()
                .forEach(info -> info.getPatternsCondition().getPatterns().stream()
                        .filter(path -> path.getPatternString().startsWith("/api"))
                        .forEach(path -> routes.add(
                                info.getMethodsCondition().toString().replaceAll("[\\[\\]]", "") + " " + path)));

        assertThat(routes)
                .containsExactlyInAnyOrderElementsOf(
                        rows.stream().map(Row::route).toList());
    }

    @TestFactory
    Stream<DynamicTest> eachRouteServesThoseInItsRowAndNobodyElse() {
        return rows.stream().map(row -> DynamicTest.dynamicTest(row.route(), () -> walk(row)));
    }

    /** The request that is refused to the others is the very one that the first allowed requester is served. */
    private static void walk(Row row) {
        Function<Who, Reply> request = request(row);
        for (Who who : EnumSet.complementOf(EnumSet.copyOf(row.allowed()))) {
            Reply reply = request.apply(who);
            assertThat(reply.status())
                    .as("%s: %s", who, reply)
                    .isIn(Who.SIGNED_IN.contains(who) ? List.of(403, 404) : List.of(401));
        }
        for (Who who : row.allowed()) {
            Reply reply = request.apply(who);
            assertThat(reply.status()).as("%s: %s", who, reply).isIn(200, 204);
            request = row.route().startsWith("GET ") ? request : request(row);
        }
    }

    private static Function<Who, Reply> request(Row row) {
        String[] route = row.route().split(" ", 2);
        String id = row.id().get().toString();
        String path = route[1].replace("{team}", team.name())
                .replace("{name}", "ci")
                .replace("{pool}", id.startsWith("shared:") ? id : "repository:" + Agent.REPOSITORY)
                .replace("{id}", id);
        Object body = row.body().get();
        return who -> CLIENTS.get(who).send(route[0], path + row.query(), body);
    }

    @Test
    void listsHoldOnlyWhatIsTheRequestersOwn() {
        member.connect("codex", "desk");

        assertThat(CLIENTS.get(Who.OWNER).get("/api/teams").json().findValuesAsString("name"))
                .containsExactly(team.name());
        assertThat(CLIENTS.get(Who.OWNER).get("/api/me/tokens").json().path("tokens"))
                .isEmpty();
        assertThat(CLIENTS.get(Who.MEMBER).get("/api/me/tokens").json().path("tokens"))
                .isNotEmpty();
    }

    @Test
    void anOwnerCannotMakeATeamOrPullAStrangerIntoTheirs() {
        String stranger =
                CLIENTS.get(Who.OTHER_OWNER).get("/api/me").json().path("id").asString();

        CLIENTS.get(Who.OWNER).put("/api/teams/" + Admin.unique("new"), "{}").expect(403);
        CLIENTS.get(Who.OWNER).put(team.path() + "/members/" + stranger, "{}").expect(404);
    }

    @Test
    void changesAndRefusalsAreAudited() {
        TestTeam fresh = Admin.of(GATEWAY).team();
        fresh.member("ci").token().revoke();
        fresh.person("Reader", "reader").api().put(fresh.path(), "{}").expect(403);

        assertThat(Events.outline(GATEWAY, AuditSearchTerm.TEAM, fresh.name()))
                .containsExactly(
                        "team.put ok",
                        "member.put ok",
                        "token.issue ok",
                        "token.revoke ok",
                        "invitation.create ok",
                        "invitation.accept ok",
                        "team.put forbidden");
    }

    private static Client inNoTeam(TestTeam via, String... organisationRoles) {
        Browser person = via.person("Outsider", "reader");
        GATEWAY.admin().delete(via.path() + "/members/" + person.id()).expect(204);
        GATEWAY.admin()
                .put("/api/people/" + person.id() + "/roles", Map.of("roles", organisationRoles))
                .expect(200);
        return person.api();
    }
}
