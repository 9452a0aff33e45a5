package dev.memgate.team;

import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The teams. None is ever deleted, since its pools and audit events outlive any member. */
@Component
@RequiredArgsConstructor
public class Teams {

    private final DatabaseClient database;

    /** Finds or makes the team, and locks it until the transaction ends. */
    public Mono<Team> ensure(String name) {
        return database.sql("INSERT INTO team (name) VALUES (:name) ON CONFLICT (name) DO NOTHING")
                .bind("name", name)
                .then()
                .then(findWhere("name = :key FOR NO KEY UPDATE", name));
    }

    /** Makes others who change teams wait until the transaction ends, as replicas that start together must. */
    public Mono<Void> lockAll() {
        return database.sql("LOCK TABLE team IN SHARE ROW EXCLUSIVE MODE").then();
    }

    /** The team of that name, in any letter case. */
    public Mono<Team> named(String name) {
        return findWhere("name = :key", NameRules.fold(name));
    }

    public Mono<Team> find(UUID id) {
        return findWhere("id = :key", id);
    }

    public Flux<Team> all() {
        return database.sql("SELECT id, name FROM team ORDER BY name")
                .mapProperties(Team.class)
                .all();
    }

    private Mono<Team> findWhere(String condition, Object key) {
        return database.sql("SELECT id, name FROM team WHERE " + condition)
                .bind("key", key)
                .mapProperties(Team.class)
                .one();
    }
}
