package dev.memgate.testing;

import dev.memgate.input.Json;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Sets up teams, members and tokens through the admin API. */
public final class Admin {

    private static final AtomicInteger NEXT = new AtomicInteger();

    private final Client api;

    /** The client needs the rights of an admin. */
    public Admin(Client api) {
        this.api = api;
    }

    public static Admin of(Gateway gateway) {
        return new Admin(gateway.admin());
    }

    /** A name that no other test has. */
    public static String unique(String prefix) {
        return prefix + "-" + NEXT.incrementAndGet();
    }

    public TestTeam team() {
        return team("{}");
    }

    /** A policy is JSON text, or any value to write as JSON. */
    public TestTeam team(Object policy) {
        String name = unique("team");
        return new TestTeam(api, id(putPolicy(api, name, policy)), name);
    }

    public record TestTeam(Client api, UUID id, String name) {

        public String path() {
            return "/api/teams/" + name;
        }

        /** Replaces the whole policy. */
        public TestTeam policy(Object policy) {
            putPolicy(api, name, policy).expect(200);
            return this;
        }

        /** A browser signed in as a new person of this team. For a gateway with no identity provider. */
        public Browser person(String name, String role) {
            Reply invitation =
                    api.post(path() + "/invitations", Map.of("role", role)).expect(200);
            String link = invitation.json().path("url").asString();
            return new Browser(link.substring(0, link.indexOf("/auth/")))
                    .open(link)
                    .submit("/auth/invitation", "name", name)
                    .expect(200);
        }

        public TestMember member(String name) {
            return member(name, "member");
        }

        /** Adds a service account, or changes its role. */
        public TestMember member(String name, String role) {
            Reply reply = api.put(path() + "/service-accounts/" + name, Map.of("role", role));
            return new TestMember(this, Admin.id(reply), name);
        }
    }

    public record TestMember(TestTeam team, UUID id, String name) {

        public TestToken token() {
            return token("opencode", "laptop");
        }

        public TestToken token(String cli, String machine) {
            Reply reply = team.api()
                    .post(
                            team.path() + "/service-accounts/" + name + "/tokens",
                            Map.of("cli", cli, "machine", machine));
            return new TestToken(
                    this, Admin.id(reply), reply.json().path("token").asString());
        }
    }

    /** The secret is the {@code sm_} token itself. */
    public record TestToken(TestMember member, UUID id, String secret) {

        public void revoke() {
            member.team().api().delete("/api/tokens/" + id).expect(204);
        }
    }

    private static Reply putPolicy(Client api, String team, Object policy) {
        Object value = policy instanceof String text ? Json.MAPPER.readTree(text) : policy;
        return api.put("/api/teams/" + team, Map.of("policy", value));
    }

    private static UUID id(Reply reply) {
        return UUID.fromString(reply.expect(200).json().path("id").asString());
    }
}
