package dev.memgate.access.isolation;

import dev.memgate.testing.FakeUpstream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Takes one world through random steps, and says how it got there when a check fails. */
final class RandomWalk implements AutoCloseable {

    private record Step(String name, Runnable action) {}

    private final World world;
    private final StoreWatch stores;
    private final ReadSteps reads;
    private final String name;

    /** Each step is here as often as its weight says. */
    private final List<Step> steps = new ArrayList<>();

    private int taken;

    RandomWalk(String name, World world, FakeUpstream upstream) throws SQLException {
        this.name = name;
        this.world = world;
        this.stores = new StoreWatch(world, upstream);
        this.reads = new ReadSteps(world);
        var writes = new WriteSteps(world);
        var edits = new EditSteps(world);
        var team = new TeamSteps(world);
        add(36, "write", writes::write);
        add(22, "resend", writes::resend);
        add(12, "unmarked append", writes::appendUnmarked);
        add(4, "batch", writes::batch);
        add(3, "export and import", writes::exportAndImport);
        add(4, "held-back body", () -> writes.holdBack(team));
        add(9, "patch", edits::patch);
        add(3, "correction", edits::correct);
        add(3, "forget", edits::forget);
        add(2, "forget by text", edits::forgetByText);
        add(13, "delete", edits::delete);
        add(1, "delete by tag", edits::deleteByTag);
        add(10, "probe", edits::probe);
        var curation = new CurationSteps(world, writes);
        add(4, "shared passage", curation::sharePassage);
        add(6, "edit", curation::edit);
        add(8, "review", curation::review);
        add(5, "subscribed recall", () -> curation.recallSubscribed(team));
        add(4, "follow", curation::follow);
        add(12, "policy change", team::changePolicy);
        add(6, "role change", team::changeRole);
        add(5, "quarantine", team::quarantine);
        add(7, "lift", team::lift);
        add(3, "purge", team::purge);
        add(2, "move", team::move);
        add(22, "recall", reads::recall);
        add(7, "list", reads::list);
        add(6, "get", reads::get);
        add(6, "investigation", reads::investigate);
        add(3, "records", reads::readRecords);
    }

    private void add(int weight, String step, Runnable action) {
        steps.addAll(Collections.nCopies(weight, new Step(step, action)));
    }

    /** A step that finds nothing to act on sends no request, and does not count. */
    void step() {
        int before = world.history.size();
        taken++;
        do {
            world.history.subList(before, world.history.size()).clear();
            Step step = world.any(steps);
            run("step " + taken + " (" + step.name() + ")", step.action());
        } while (world.history.size() == before + 1);
    }

    void audit() {
        run("the audit after step " + taken + " and a restart", reads::audit);
    }

    private void run(String what, Runnable action) {
        world.history.add(what);
        try {
            action.run();
            stores.check();
        } catch (AssertionError | RuntimeException | SQLException failure) {
            throw new AssertionError(
                    "%s failed at %s: %s%nIts steps were:%n%s"
                            .formatted(name, what, failure.getMessage(), String.join("\n", world.history)),
                    failure);
        }
    }

    @Override
    public void close() throws SQLException {
        stores.close();
    }
}
