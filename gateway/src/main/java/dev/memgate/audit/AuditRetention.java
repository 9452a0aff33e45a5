package dev.memgate.audit;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Drops segments that are past their time, leaving a signed statement from which the rest still verifies. */
@Component
@RequiredArgsConstructor
class AuditRetention {

    /** Nothing is sealed while segments are being deleted, so a transaction takes few. */
    private static final int DROPPED_AT_ONCE = 5;

    private final AuditSealer sealer;
    private final ChainSegments segments;
    private final ChainCheckpoints checkpoints;
    private final AuditLog audit;
    private final AuditSettings settings;
    private final Clock clock;

    /** Drops the newest segment that has expired, with all before it. The very newest stays: the chain goes on from it. */
    Mono<Void> apply() {
        return dropOldest().expand(dropped -> dropOldest()).then();
    }

    /** Gives nothing if none had expired. */
    private Mono<ChainCheckpoint> dropOldest() {
        return sealer.exclusively(segments.newestFirst()
                .flatMap(all -> Flux.fromIterable(all)
                        .skip(1)
                        .filter(segment -> isExpired(segment.openedAt()))
                        .concatMap(this::expiredEnd)
                        .takeLast(DROPPED_AT_ONCE)
                        .next()
                        .delayUntil(end -> drop(all, end))));
    }

    /** The segment's last checkpoint, if it has expired. It goes by the signed time, so that editing the tables cannot make the gateway sign recent events away. */
    private Mono<ChainCheckpoint> expiredEnd(ChainSegments.Segment segment) {
        return checkpoints
                .last(ChainCheckpoint.SEALED, segment.lastSeq())
                .filter(end -> end.link().seq() == segment.lastSeq() && isExpired(end.time()));
    }

    private boolean isExpired(Instant time) {
        return time.plus(settings.retention()).isBefore(clock.instant());
    }

    private Mono<Void> drop(List<ChainSegments.Segment> all, ChainCheckpoint end) {
        long upTo = end.link().seq();
        var event = AuditEvent.ofGateway("audit.expire", AuditEvent.OK, Map.of("upTo", Long.toString(upTo)));
        return Flux.fromIterable(all)
                .filter(segment -> segment.lastSeq() <= upTo)
                .concatMap(segments::drop)
                .then(checkpoints.drop(end, clock.instant()))
                .then(audit.recordInTransaction(event));
    }
}
