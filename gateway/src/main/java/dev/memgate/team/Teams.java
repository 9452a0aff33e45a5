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
                .then(database.sql("SELECT id, name FROM team WHERE name = :name FOR NO KEY UPDATE")
                        .bind("name", name)
                        .mapProperties(Team.class)
                        .one());
    }

    /** Makes others who change teams wait until the transaction ends, as replicas that start together must. */
    public Mono<Void> lockAll() {
        return database.sql("LOCK TABLE team IN SHARE ROW EXCLUSIVE MODE").then();
    }

    /** The team of that name, in any letter case. */
    public Mono<Team> named(String name) {
        return database.sql("SELECT id, name FROM team WHERE name = :name")
                .bind("name", NameRules.fold(name))
                .mapProperties(Team.class)
                .one();
    }

    public Mono<Team> find(UUID id) {
        return database.sql("SELECT id, name FROM team WHERE id = :id")
                .bind("id", id)
                .mapProperties(Team.class)
                .one();
    }

    public Flux<Team> all() {
        return database.sql("SELECT id, name FROM team ORDER BY name")
                .mapProperties(Team.class)
                .all();
    }
}
