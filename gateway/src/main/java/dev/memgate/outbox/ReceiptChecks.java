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
import java.util.Optional;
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
                            .onErrorResume(Problem.class, problem -> putOff(ids, problem));
                });
    }

    private Mono<Void> putOff(List<String> partIds, Problem problem) {
        Instant retry = clock.instant().plus(requireNonNullElse(problem.retryAfter(), settings.firstCheck()));
        return receipts.checked(partIds.stream()
                .map(id -> PartReceipts.Progress.pending(id, false, retry))
                .toList());
    }

    private Mono<Void> record(PoolSide side, List<PartEntry> parts, List<StoredPart> stored) {
        Map<String, StoredPart> byId = new HashMap<>();
        stored.forEach(part -> byId.put(part.id(), part));
        Instant now = clock.instant();
        List<PartReceipts.Progress> progress = new ArrayList<>();
        List<Mono<Void>> failures = new ArrayList<>();
        for (PartEntry part : parts) {
            StoredPart found = byId.get(part.id());
            progress(part, found, now)
                    .ifPresentOrElse(
                            progress::add, () -> failures.add(deadLetters.unprocessed(side, part, failure(found))));
        }
        return receipts.checked(progress)
                .thenMany(Flux.concat(failures))
                .then()
                // Whatever the store has made searchable since delivery is missing from cached answers.
                .doOnSuccess(nothing -> feed.hint(ChangeTopic.SIDE_CONTENTS, side.id()));
    }

    /** Empty if the store has failed the part, or has taken too long over it. */
    private Optional<PartReceipts.Progress> progress(PartEntry part, @Nullable StoredPart stored, Instant now) {
        if (stored != null && stored.progress() == StoredPart.Progress.DONE) {
            boolean empty = stored.memoryCount() == 0 && !part.searchOnly();
            Integer memories = stored.memoryCount() < 0 ? null : stored.memoryCount();
            return Optional.of(
                    PartReceipts.Progress.ended(part.id(), empty ? PartState.EMPTY : PartState.PROCESSED, memories));
        }
        if (stored != null && stored.progress() == StoredPart.Progress.FAILED) {
            return Optional.empty();
        }
        boolean searchable = stored != null && stored.progress() == StoredPart.Progress.INDEXED;
        Duration age = Duration.between(requireNonNull(part.deliveredAt()), now);
        if (age.compareTo(settings.processingTimeout()) < 0) {
            Duration interval =
                    Collections.max(List.of(settings.firstCheck(), Collections.min(List.of(age, LONGEST_INTERVAL))));
            return Optional.of(PartReceipts.Progress.pending(part.id(), searchable, now.plus(interval)));
        }
        return searchable
                ? Optional.of(PartReceipts.Progress.ended(part.id(), PartState.PROCESSED, null))
                : Optional.empty();
    }

    private static String failure(@Nullable StoredPart stored) {
        if (stored == null) {
            return "The store took the part and does not have it.";
        }
        return stored.progress() == StoredPart.Progress.FAILED
                ? "The store took the part and failed to process it."
                : "The store did not finish processing the part.";
    }
}
