package dev.memgate.demo;

import java.util.Locale;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import tools.jackson.databind.JsonNode;

/** Gives one sample pool a life: an edit, a successor, a standing note, a copy, flags, and notes in review. */
@RequiredArgsConstructor
final class DemoCuration {

    /** The CLI of the tokens that it is given. */
    static final String SOURCE = "claude-code";

    private final DemoClient client;
    private final String team;
    private final String tag;

    /** The tokens are those of two members, of whom the second then leaves. The pool must not be under review yet. */
    void correct(String token, String leaver) {

        save(token, "Timeouts between services are 2 seconds, with one retry for reads.");
        String coupons = save(leaver, "Coupon codes are case-sensitive, and expire after 30 days.");
        save(leaver, "The legacy basket service is behind the flag old_basket.");
        save(token, "Product images are served from the CDN, never from the app.");
        save(leaver, "Product images are served from the CDN, never from the app.");
        tool(
                token,
                "edit_memory",
                Map.of("id", coupons, "content", "Coupon codes ignore letter case, and expire after 14 days."));
        String old = save(token, "Install dependencies with npm.");
        tool(
                token,
                "add_memory",
                Map.of("supersedes", old, "content", "Install dependencies with pnpm. The npm lock file is gone."));
        client.api(
                "POST",
                "/teams/" + team + "/pools/shared:storefront/memories",
                Map.of(
                        "text",
                        "Never log or store a full card number. Use the payment provider's token.",
                        "standing",
                        true));
    }

    /** The pool must be under review. */
    void fillInbox(String token, String other) {
        tool(
                token,
                "flag_memory",
                Map.of(
                        "id",
                        find(token, "staging resets"),
                        "kind",
                        "stale",
                        "reason",
                        "Staging has reset every night since the move to the new cluster."));
        tool(
                other,
                "flag_memory",
                Map.of(
                        "id",
                        find(other, "timeouts between services"),
                        "reason",
                        "Checkout allows the payment provider 8 seconds, and never retries."));
        save(token, "The checkout page must work without JavaScript. It is tested that way in CI.");
        save(other, "Tax is calculated for each order line, and rounded once on the total.");
        tool(
                other,
                "edit_memory",
                Map.of(
                        "id",
                        find(other, "integration tests"),
                        "content",
                        "The integration tests need PostgreSQL 17 and run with make check."));
    }

    private String save(String token, String text) {
        return tool(token, "add_memory", Map.of("containerTag", tag, "content", text))
                .path("id")
                .asString();
    }

    /** By the list, which has a note before any store does. */
    private String find(String token, String words) {
        return client.agent(
                        token,
                        SOURCE,
                        "/v3/documents/list",
                        Map.of("containerTag", tag, "includeContent", true, "limit", 100))
                .path("memories")
                .valueStream()
                .filter(note -> note.path("content")
                        .asString("")
                        .toLowerCase(Locale.ROOT)
                        .contains(words))
                .map(note -> note.path("id").asString())
                .findFirst()
                .orElseThrow();
    }

    private JsonNode tool(String token, String name, Map<String, ?> arguments) {
        JsonNode result = client.agent(
                        token,
                        SOURCE,
                        "/mcp",
                        Map.of(
                                "jsonrpc",
                                "2.0",
                                "id",
                                1,
                                "method",
                                "tools/call",
                                "params",
                                Map.of("name", name, "arguments", arguments)))
                .path("result");
        if (result.path("isError").asBoolean(true)) {
            throw new DemoClient.Failure("The demo stopped: the tool " + name + " was refused.", null);
        }
        return result.path("structuredContent");
    }
}
