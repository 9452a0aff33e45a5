package dev.memgate.audit;

import dev.memgate.secret.Rekeying;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Hands the chain to the new key, which signs again what the old one vouched for. No event or hash changes, so cursors
 * hold, and nothing that the old key signs afterwards counts.
 */
@Component
@RequiredArgsConstructor
class ChainRekeying implements Rekeying {

    private final Clock clock;

    @Override
    public Mono<Void> apply(Rotation rotation) {
        DatabaseClient database = rotation.database();
        var from = new ChainCheckpoints(database, rotation.from());
        var to = new ChainCheckpoints(database, rotation.to());
        // Events that a killed gateway left waiting carry the old secret's tags.
        var oldInbox = new AuditInbox(database, rotation.from());
        var events = new SealedEvents(database);
        var lastSealer = new AuditSealer(
                database, rotation.transactions(), oldInbox, events, from, clock, new SimpleMeterRegistry());
        VerifyingKey former = from.key().verifyingKey();
        VerifyingKey next = to.key().verifyingKey();
        var keys = Map.of("previousKey", former.fingerprint(), "key", next.fingerprint());
        var event = AuditEvent.ofGateway("secret.rotate", AuditEvent.OK, keys);
        var inbox = new AuditInbox(database, rotation.to());
        return lastSealer
                .seal()
                .then(to.takeOver(former))
                .then(inbox.append(List.of(EventFormat.body(event, clock.instant()))));
    }
}
