package dev.memgate.access.isolation;

import dev.memgate.http.FormFields;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import java.net.URI;
import java.util.Map;

/** One person's place in one team, with the credentials that they last had there. */
final class Seat {

    /** The session is the headers with which a raw request signs in. */
    record Person(String name, String id, Browser browser, Client api, String session) {}

    final Person person;
    final Admin.TestTeam team;

    /** A role, or {@code removed}. */
    String role;

    String token = "";
    String tokenId = "";

    Seat(Person person, Admin.TestTeam team, String role) {
        this.person = person;
        this.team = team;
        this.role = role;
    }

    boolean is(String wanted) {
        return role.equals(wanted);
    }

    /** Gets an agent's token as a plugin's login does. */
    void connect() {
        Browser browser = person.browser()
                .open("/auth/connect?"
                        + Browser.encode(Map.of("callback", "http://localhost:19876/callback", "client", "codex")))
                .submit("/auth/connect", "machine", team.name(), "team", team.name())
                .expect(303);
        token = FormFields.parse(URI.create(browser.location()).getRawQuery()).text("apikey", 100);
        tokenId = person.api()
                .get("/api/me/tokens")
                .expect(200)
                .json()
                .path("tokens")
                .valueStream()
                .filter(held -> held.path("machine").asString().equals(team.name()) && !held.hasNonNull("revokedAt"))
                .findFirst()
                .orElseThrow()
                .path("id")
                .asString();
    }

    @Override
    public String toString() {
        return "%s (%s, %s)".formatted(person.name(), role, team.name());
    }
}
