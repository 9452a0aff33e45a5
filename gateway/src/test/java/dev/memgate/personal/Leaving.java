package dev.memgate.personal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.incident.Hurry;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One person's erasure, as an admin drives it. */
public record Leaving(Gateway gateway, String personId) {
    public String path() {
        return "/api/people/" + personId + "/erasure";
    }

    public Reply erase(String sharedMemories) {
        return gateway.admin().put(path(), Map.of("reason", "Ticket 4711", "sharedMemories", sharedMemories));
    }

    /** Takes a turn now, as if the wait for the person's last calls were over, and gives the state after it. */
    public JsonNode turn() {
        gateway.sql(
                "UPDATE erasure SET requested_at = now() - interval '2 minutes', due_at = now() - interval '1 second'"
                        + " WHERE member_id = ?::uuid",
                personId);
        gateway.bean(ErasureRunner.class).turn().block();
        Hurry.readBack(gateway);
        return gateway.admin().get(path()).expect(200).json();
    }

    public void finish() {
        Agent.eventually(() -> assertThat(turn().path("state").asString()).isEqualTo("done"));
    }

    /** The tables, other than the audit chain, in which any column holds any of these words. */
    public List<String> tablesHolding(String... words) {
        String search = gateway
                .sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
                        + " AND tablename !~ '^audit_(event|inbox|caller)'")
                .stream()
                .map(row -> "SELECT '%1$s' AS name WHERE EXISTS (SELECT FROM %1$s r, sought WHERE r::text ~* words)"
                        .formatted(row.get("tablename")))
                .collect(Collectors.joining(" UNION ALL "));
        return gateway.sql("WITH sought AS (SELECT ?::text AS words) " + search, String.join("|", words)).stream()
                .map(row -> row.get("name").toString())
                .toList();
    }
}
