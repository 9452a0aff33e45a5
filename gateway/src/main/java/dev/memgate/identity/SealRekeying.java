package dev.memgate.identity;

import dev.memgate.secret.Rekeying;
import java.util.UUID;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Encrypts the provider's refresh tokens anew, and ends the sign-ins under way, whose challenges came from the old secret. */
@Component
class SealRekeying implements Rekeying {

    private record Grant(UUID memberId, String sealed) {}

    @Override
    public Mono<Void> apply(Rotation rotation) {
        var from = new SignInKeys(rotation.from());
        var to = new SignInKeys(rotation.to());
        DatabaseClient database = rotation.database();
        var update = database.sql("UPDATE provider_grant SET sealed = :sealed WHERE member_id = :memberId");
        return database.sql("SELECT member_id, sealed FROM provider_grant")
                .mapProperties(Grant.class)
                .all()
                .collectList()
                .flatMapIterable(grants -> grants)
                .publishOn(Schedulers.boundedElastic())
                .mapNotNull(old -> from.open(old.sealed())
                        .map(text -> new Grant(old.memberId(), to.seal(text)))
                        .orElse(null))
                .concatMap(grant -> update.bindProperties(grant).then())
                .then(database.sql("DELETE FROM sign_in_attempt").then());
    }
}
