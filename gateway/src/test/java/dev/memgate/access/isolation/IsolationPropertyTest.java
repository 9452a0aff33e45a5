package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * People of two teams take thousands of random steps through every door, and {@link AccessModel} says who may see each word
 * that they write. {@link World} checks every reply, {@link StoreWatch} checks both stores after every step, and after each
 * restart {@link ReadSteps#audit} checks that everybody gets all that they should. Several such worlds share the gateway.
 *
 * <p>{@code -Disolation.seed=7 -Disolation.steps=20000} takes another and longer walk. A seed gives the same steps each time,
 * up to the first call that a limit or a deadline puts off.
 *
 * <p>Policies have the default limits, and the gateway has its default settings but for two. The upstream's budget is raised,
 * since 500 requests a minute would not carry these steps. The database's timeout is the 30 s of all tests, since a write that
 * timed out may or may not have been stored.
 */
class IsolationPropertyTest {

    private static final long SEED = Long.getLong("isolation.seed", 20261225);
    private static final int STEPS = Integer.getInteger("isolation.steps", 2040);
    private static final int WORLDS = 4;
    private static final int RESTARTS = 3;
    private static final int EXTRA_ROUNDS = 12;

    /** How often each thing must really happen, so that the test cannot pass by being refused. */
    private static final Map<Integer, List<String>> LEAST_EFFECTS = Map.of(
            100,
                    List.of(
                            "shared write",
                            "private write",
                            "resend",
                            "look at the local store",
                            "look at the upstream store"),
            40,
                    List.of(
                            "unmarked append",
                            "patch",
                            "delete",
                            "probe",
                            "policy change",
                            "text read through legacy",
                            "text read through api",
                            "audit of a member's view"),
            8,
                    List.of(
                            "batch",
                            "shared passage",
                            "edit",
                            "write for review",
                            "approval",
                            "subscribed recall",
                            "followed write",
                            "export and import",
                            "forget",
                            "role change",
                            "quarantine",
                            "lift",
                            "purge",
                            "refused write",
                            "refused change",
                            "refused investigator",
                            "records read",
                            "text read through v5",
                            "text read through mcp",
                            "text read by an investigator",
                            "resend kept private by its history",
                            "unmarked append kept private by its history"),
            3,
                    List.of(
                            "rejection",
                            "held-back import",
                            "held-back write",
                            "correction",
                            "delete by tag",
                            "removal",
                            "text read through hooks",
                            "kept private by a deleted or hidden document"),
            1, List.of("move", "dead letters read"));

    private final Map<String, Integer> effects = new ConcurrentHashMap<>();
    private final List<RandomWalk> walks = new ArrayList<>();

    @Test
    void everybodySeesWhatTheModelAllowsAndNothingElse() throws SQLException {
        try (FakeUpstream upstream = FakeUpstream.start();
                Gateway gateway = Gateway.start(Map.of(
                        "MEMGATE_UPSTREAM_URL",
                        upstream.url(),
                        "MEMGATE_UPSTREAM_KEY",
                        FakeUpstream.KEY,
                        "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
                        "1000000",
                        "MEMGATE_LIMIT_API_CALLS_PER_MINUTE",
                        ""))) {
            upstream.inject(Fault.refusesDocument().containing(World.UNWELCOME));
            var seeds = new Random(SEED);
            for (int i = 1; i <= WORLDS; i++) {
                walks.add(new RandomWalk(
                        "Seed %d, world %d".formatted(SEED, i),
                        new World(gateway, i, seeds.nextLong(), effects),
                        upstream));
            }
            for (int round = 0; round < RESTARTS; round++) {
                inEveryWorld(STEPS / WORLDS / RESTARTS, RandomWalk::step);
                gateway.restart();
                inEveryWorld(1, RandomWalk::audit);
            }
            // Which calls a limit puts off depends on the machine, so the rarer things may take some more steps.
            for (int round = 0; round < EXTRA_ROUNDS && isAnythingTooRare(); round++) {
                inEveryWorld(40, RandomWalk::step);
            }
        } finally {
            for (RandomWalk walk : walks) {
                walk.close();
            }
        }

        LEAST_EFFECTS.forEach((least, kinds) -> kinds.forEach(kind -> assertHappened(kind, least)));
        Stream.of(Doors.Writer.values()).forEach(writer -> assertHappened("write through " + writer, 10));
    }

    private boolean isAnythingTooRare() {
        return LEAST_EFFECTS.entrySet().stream()
                .anyMatch(least ->
                        least.getValue().stream().anyMatch(kind -> effects.getOrDefault(kind, 0) < least.getKey()));
    }

    private void assertHappened(String kind, int least) {
        assertThat(effects.getOrDefault(kind, 0))
                .as("\"%s\" with seed %d, among %s", kind, SEED, new TreeMap<>(effects))
                .isGreaterThanOrEqualTo(least);
    }

    /** The worlds go side by side, and all stop at the first failure in any. */
    private void inEveryWorld(int times, Consumer<RandomWalk> action) {
        var failure = new AtomicReference<AssertionError>();
        walks.stream()
                .map(walk -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                for (int i = 0; i < times && failure.get() == null; i++) {
                                    action.accept(walk);
                                }
                            } catch (AssertionError failed) {
                                failure.compareAndSet(null, failed);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        if (failure.get() != null) {
            throw failure.get();
        }
    }
}
