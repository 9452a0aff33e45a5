package dev.memgate.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetWindowTest {

    private static final UUID GREEDY = new UUID(0, 1);
    private static final UUID OTHER = new UUID(0, 2);

    private long nanos = -5_000_000_000L;
    private BudgetWindow budget = new BudgetWindow(500, () -> nanos);

    @Test
    void aLoneTeamGetsFourFifthsAndANewcomerIsStillServed() {
        assertThat(spend(GREEDY, BudgetLane.RECALL, 10_000)).isEqualTo(400);
        assertThat(spend(OTHER, BudgetLane.RECALL, 10_000)).isEqualTo(80);
    }

    @Test
    void aLoneMemberGetsFourFifthsOfTheTeamsShareAndGetsItBackAMinuteLater() {
        UUID ana = UUID.randomUUID();
        assertThat(spendAs(ana)).isEqualTo(320);
        assertThat(spendAs(UUID.randomUUID())).isEqualTo(64);
        pass(Duration.ofSeconds(62));
        assertThat(spendAs(ana)).isEqualTo(320);
    }

    private int spendAs(UUID member) {
        for (int spent = 0; ; spent++) {
            try {
                budget.spendOfMember(member, GREEDY, BudgetLane.RECALL);
                budget.spend(GREEDY, BudgetLane.RECALL);
            } catch (Problem refusal) {
                assertThat(refusal.message()).startsWith("Your share");
                return spent;
            }
        }
    }

    @Test
    void aFloodTakesNothingThatASteadyTeamNeeds() {
        for (int second = 0; second < 600; second++) {
            spend(GREEDY, BudgetLane.RECALL, 100);
            assertThat(spend(OTHER, BudgetLane.RECALL, 1))
                    .as("second %d", second)
                    .isEqualTo(1);
            pass(Duration.ofSeconds(1));
        }
    }

    @Test
    void greedyTeamsGetEqualSharesFromTheSecondMinute() {
        int first = 0;
        int second = 0;
        for (int tick = 0; tick < 2 * 61; tick++) {
            int counted = tick < 61 ? 0 : 1;
            first += counted * spend(GREEDY, BudgetLane.RECALL, 500);
            second += counted * spend(OTHER, BudgetLane.RECALL, 500);
            pass(Duration.ofSeconds(1));
        }
        assertThat(List.of(first, second)).allSatisfy(share -> assertThat(share).isBetween(220, 225));
    }

    @Test
    void aBacklogLeavesRecallMostOfTheBudget() {
        assertThat(spend(GREEDY, BudgetLane.WRITE, 10_000)).isEqualTo(200);
        assertThat(spend(GREEDY, BudgetLane.RECALL, 10_000)).isEqualTo(240);
    }

    @Test
    void recallByManyTeamsLeavesTheOutboxItsFloor() {
        spend(GREEDY, BudgetLane.WRITE, 1);
        for (int team = 10; team < 60; team++) {
            spend(new UUID(0, team), BudgetLane.RECALL, 1000);
        }

        assertThat(budget.used(BudgetLane.RECALL)).isEqualTo(425);
        assertThat(spend(GREEDY, BudgetLane.WRITE, 1000)).isEqualTo(59);
    }

    @Test
    void receiptsGetATwentieth() {
        for (int team = 10; team < 60; team++) {
            spend(new UUID(0, team), BudgetLane.RECEIPT, 1000);
        }
        assertThat(budget.used(BudgetLane.RECEIPT)).isEqualTo(25);
    }

    @Test
    void aRefusalSaysExactlyWhenThereIsRoom() {
        spend(GREEDY, BudgetLane.RECALL, 100);
        pass(Duration.ofSeconds(20));
        spend(GREEDY, BudgetLane.RECALL, 1000);

        Problem refusal = Assertions.catchThrowableOfType(Problem.class, () -> budget.spend(GREEDY, BudgetLane.RECALL));

        assertThat(refusal.error()).isEqualTo(CallError.UPSTREAM_BUDGET_SPENT);
        pass(refusal.retryAfter().minusMillis(1));
        assertThat(spend(GREEDY, BudgetLane.RECALL, 1)).isZero();
        pass(Duration.ofMillis(1));
        assertThat(spend(GREEDY, BudgetLane.RECALL, 1000)).isEqualTo(100);
    }

    @Test
    void a429OnARecallPausesEveryLane() {
        budget.pause(BudgetLane.RECALL, Duration.ofSeconds(30));
        assertThat(BudgetLane.values())
                .allSatisfy(lane -> assertThat(spend(OTHER, lane, 1)).isZero());

        pass(Duration.ofSeconds(30));
        assertThat(BudgetLane.values())
                .allSatisfy(lane -> assertThat(spend(OTHER, lane, 1)).isOne());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 60, 500})
    void noSixtySecondsHoldMoreThanTheBudget(int perMinute) {
        budget = new BudgetWindow(perMinute, () -> nanos);
        var random = new Random(perMinute);
        var granted = new ArrayList<Long>();
        for (int step = 0; step < 20_000; step++) {
            pass(Duration.ofMillis(random.nextInt(500) == 0 ? random.nextInt(70_000) : random.nextInt(100)));
            int passed = spend(
                    new UUID(0, random.nextInt(12)),
                    List.of(BudgetLane.values()).get(random.nextInt(3)),
                    1 + random.nextInt(5));
            granted.addAll(Collections.nCopies(passed, nanos));
        }

        assertThat(granted).hasSizeGreaterThan(10 * perMinute);
        for (int i = perMinute; i < granted.size(); i++) {
            assertThat(Duration.ofNanos(granted.get(i) - granted.get(i - perMinute)))
                    .isGreaterThan(Duration.ofMinutes(1));
        }
    }

    @Test
    void theRoomIsWhatATeamCanThenSpend() {
        var random = new Random(1);
        for (int step = 0; step < 2_000; step++) {
            pass(Duration.ofMillis(random.nextInt(10_000)));
            UUID team = new UUID(0, random.nextInt(4));
            BudgetLane lane = List.of(BudgetLane.values()).get(random.nextInt(3));
            if (spend(team, lane, 1) == 1 && Assertions.catchThrowable(() -> budget.room(team, lane)) == null) {
                long room = budget.room(team, lane);
                assertThat(spend(team, lane, 1000)).isEqualTo(room);
            }
        }
    }

    private void pass(Duration time) {
        nanos += time.toNanos();
    }

    /** How many pass before the first refusal. */
    private int spend(UUID team, BudgetLane lane, int attempts) {
        for (int passed = 0; passed < attempts; passed++) {
            try {
                budget.spend(team, lane);
            } catch (Problem refused) {
                return passed;
            }
        }
        return attempts;
    }
}
