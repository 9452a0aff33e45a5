package dev.memgate.identity;

import dev.memgate.database.SqlColumns;
import dev.memgate.secret.Rekeying;
import java.util.Map;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Encrypts the provider's refresh tokens anew, and ends the trips to it, whose challenges came from the old secret. */
@Component
class SealRekeying implements Rekeying {

    @Override
    public Mono<Void> apply(Rotation rotation) {
        var from = new SignInKeys(rotation.from());
        var to = new SignInKeys(rotation.to());
        return rotation.database()
                .sql("SELECT member_id, sealed FROM provider_grant")
                .map(row -> Map.entry(SqlColumns.uuid(row, "member_id"), SqlColumns.text(row, "sealed")))
                .all()
                .collectList()
                .flatMapIterable(grants -> grants)
                .publishOn(Schedulers.boundedElastic())
                .concatMap(grant -> Mono.justOrEmpty(from.open(grant.getValue()))
                        .flatMap(text -> rotation.database()
                                .sql("UPDATE provider_grant SET sealed = :sealed WHERE member_id = :member")
                                .bind("sealed", to.seal(text))
                                .bind("member", grant.getKey())
                                .then()))
                .then(rotation.database().sql("DELETE FROM sign_in_attempt").then());
    }
}
