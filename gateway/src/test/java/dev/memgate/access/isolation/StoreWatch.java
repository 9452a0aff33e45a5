package dev.memgate.access.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.FakeUpstream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.web.util.UriUtils;

/** Checks what has reached the two stores, whatever the gateway's replies say. */
final class StoreWatch implements AutoCloseable {

    private static final String LOCAL_TEXT = """
            SELECT namespace, string_agg(content, ' ') FROM local_chunk JOIN side ON side.id = side_id
            WHERE team_id IN (?, ?) GROUP BY namespace""";

    /** The member is null for a shared side. */
    private record Audience(UUID team, String member) {}

    private final World world;
    private final FakeUpstream upstream;
    private final Connection database;
    private final Map<String, Audience> audiences = new HashMap<>();
    private int requestsSeen;

    StoreWatch(World world, FakeUpstream upstream) throws SQLException {
        this.world = world;
        this.upstream = upstream;
        this.database = world.gateway.connection();
    }

    void check() throws SQLException {
        List<FakeUpstream.Request> requests = upstream.requests();
        for (FakeUpstream.Request request : requests.subList(requestsSeen, requests.size())) {
            if (request.isWrite()) {
                checkUpstream(request);
            }
        }
        requestsSeen = requests.size();
        try (PreparedStatement query = database.prepareStatement(LOCAL_TEXT)) {
            query.setObject(1, world.founders.get(0).team.id());
            query.setObject(2, world.founders.get(1).team.id());
            try (ResultSet sides = query.executeQuery()) {
                while (sides.next()) {
                    checkText("local", sides.getString(1), sides.getString(2));
                }
            }
        }
    }

    private void checkUpstream(FakeUpstream.Request request) throws SQLException {
        String namespace = UriUtils.decode(request.path().split("/", 4)[2], UTF_8);
        if (world.founders.stream().noneMatch(owner -> namespace.contains(":" + owner.team.name() + ":"))) {
            return;
        }
        checkText("upstream", namespace, request.body());
        if (!request.method().equals("POST")) {
            assertThat(world.model.documents)
                    .filteredOn(document -> document.isWhole() && !document.patched)
                    .filteredOn(document -> request.contains(document.id)
                            || (!document.memoryId.isEmpty()
                                    && request.contains(document.memoryId.split("_", 2)[1])))
                    .as("documents that nobody had the right to change, in %s", request)
                    .isEmpty();
        }
    }

    /** A refused write is in no document of the model, so it may reach no side at all. */
    private void checkText(String store, String namespace, String text) throws SQLException {
        Audience side = audience(namespace);
        Set<String> strays = world.model.beyond(
                text,
                document -> side.equals(
                        new Audience(document.author.team.id(), document.shared ? null : document.author.person.id())));
        assertThat(strays)
                .withFailMessage(() -> "The %s %s side %s got %s"
                        .formatted(
                                side.member() == null ? "shared" : "private",
                                store,
                                namespace,
                                world.model.whereIs(strays)))
                .isEmpty();
        world.count("look at the " + store + " store");
    }

    private Audience audience(String namespace) throws SQLException {
        if (!audiences.containsKey(namespace)) {
            try (PreparedStatement query =
                    database.prepareStatement("SELECT team_id, member_id::text FROM side WHERE namespace = ?")) {
                query.setString(1, namespace);
                try (ResultSet side = query.executeQuery()) {
                    assertThat(side.next())
                            .as("whether %s is a side", namespace)
                            .isTrue();
                    audiences.put(namespace, new Audience(side.getObject(1, UUID.class), side.getString(2)));
                }
            }
        }
        return audiences.get(namespace);
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
