package dev.memgate.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.http.DetachedWork;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartReceipts;
import dev.memgate.ledger.PartState;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.store.StoredPart;
import dev.memgate.store.Stores;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Asks stores what became of delivered parts: one call for up to 100 of a side, at growing intervals. */
@Component
@RequiredArgsConstructor
class ReceiptChecks {

    private static final int SIDES_PER_ROUND = 200;
    private static final int SIDES_PER_TEAM = 20;
    private static final int TEAMS_AT_ONCE = 4;
    private static final Duration ROUND = Duration.ofSeconds(2);
    private static final int PARTS_PER_CALL = 100;
    private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(5);

    private record Done(PartState state, @Nullable Integer memories) {}

    private final PartReceipts receipts;
    private final Pools pools;
    private final Stores stores;
    private final DeadLetters deadLetters;
    private final ChangeFeed feed;
    private final OutboxSettings settings;
    private final Clock clock;

    private final Set<UUID> busyTeams = ConcurrentHashMap.newKeySet();

    /** A team's checks go on after the round if they are slow, and later rounds pass that team over meanwhile. */
    Mono<Void> checkDue() {
        return receipts.sidesToCheck(SIDES_PER_ROUND)
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMap(pools::find)
                .collect(Collectors.groupingBy(PoolSide::teamId, LinkedHashMap::new, Collectors.toList()))
                .flatMap(byTeam -> Flux.fromIterable(byTeam.entrySet())
                        .flatMap(team -> checkTeam(team.getKey(), team.getValue()), TEAMS_AT_ONCE)
                        .then()
                        .take(ROUND));
    }

    private Mono<Void> checkTeam(UUID teamId, List<PoolSide> due) {
        if (!busyTeams.add(teamId)) {
            return Mono.empty();
        }
        return DetachedWork.outcomeOf(Flux.fromIterable(due)
                .take(SIDES_PER_TEAM)
                .concatMap(this::check)
                .then()
                .doFinally(signal -> busyTeams.remove(teamId))
                .toFuture());
    }

    private Mono<Void> check(PoolSide side) {
        return receipts.toCheck(side.id(), PARTS_PER_CALL)
                .collectList()
                .filter(parts -> !parts.isEmpty())
                .flatMap(parts -> {
                    List<String> ids = parts.stream().map(PartEntry::id).toList();
                    return stores.writer(side)
                            .receipts(side, ids)
                            .flatMap(stored -> record(side, parts, stored))
                            .onErrorResume(Problem.class, problem -> receipts.checkAgain(ids, retryTime(problem)));
                });
    }

    private Instant retryTime(Problem problem) {
        return clock.instant().plus(requireNonNullElse(problem.retryAfter(), settings.firstCheck()));
    }

    private Mono<Void> record(PoolSide side, List<PartEntry> parts, List<StoredPart> stored) {
        Map<String, StoredPart> byId = new HashMap<>();
        stored.forEach(part -> byId.put(part.id(), part));
        Map<Done, List<String>> done = new HashMap<>();
        List<PartEntry> others = new ArrayList<>();
        for (PartEntry part : parts) {
            StoredPart found = byId.get(part.id());
            if (found != null && found.progress() == StoredPart.Progress.DONE) {
                boolean empty = found.memoryCount() == 0 && !part.searchOnly();
                Integer memories = found.memoryCount() < 0 ? null : found.memoryCount();
                var outcome = new Done(empty ? PartState.EMPTY : PartState.PROCESSED, memories);
                done.computeIfAbsent(outcome, key -> new ArrayList<>()).add(part.id());
            } else {
                others.add(part);
            }
        }
        var updates = new ArrayList<Mono<Void>>();
        done.forEach((outcome, ids) -> updates.add(receipts.processed(ids, outcome.state(), outcome.memories())));
        return Flux.concat(updates)
                .thenMany(Flux.fromIterable(others))
                .concatMap(part -> recordUndone(side, part, byId.get(part.id())))
                .then()
                // Whatever the store has made searchable since delivery is missing from cached answers.
                .doOnSuccess(nothing -> feed.hint(ChangeTopic.SIDE_CONTENTS, side.id()));
    }

    private Mono<Void> recordUndone(PoolSide side, PartEntry part, @Nullable StoredPart stored) {
        List<String> id = List.of(part.id());
        Instant now = clock.instant();
        Duration age = Duration.between(requireNonNull(part.deliveredAt()), now);
        if (stored != null && stored.progress() == StoredPart.Progress.FAILED) {
            return deadLetters.unprocessed(side, part, "The store took the part and failed to process it.");
        }
        if (age.compareTo(settings.processingTimeout()) < 0) {
            Duration interval =
                    Collections.max(List.of(settings.firstCheck(), Collections.min(List.of(age, LONGEST_INTERVAL))));
            boolean searchable = stored != null && stored.progress() == StoredPart.Progress.INDEXED;
            return (searchable ? receipts.searchable(id) : Mono.<Void>empty())
                    .then(receipts.checkAgain(id, now.plus(interval)));
        }
        if (stored == null) {
            return deadLetters.unprocessed(side, part, "The store took the part and does not have it.");
        }
        return stored.progress() == StoredPart.Progress.INDEXED
                ? receipts.processed(id, PartState.PROCESSED, null)
                : deadLetters.unprocessed(side, part, "The store did not finish processing the part.");
    }
}
