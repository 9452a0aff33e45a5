package dev.memgate.pool;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The keys of a policy that make up {@link Policy.Sharing}. */
final class SharingFormat {

    static final String SHARED_WRITES = "sharedWrites";

    /** Each subscription can cost a recall one upstream call. */
    static final int MAX_SUBSCRIPTIONS = 5;

    private static final int MAX_PUBLISHED = 100;
    private static final int MAX_NAME_LENGTH = 400;
    private static final Map<String, Boolean> REVIEW = Map.of("open", false, "review", true);

    private SharingFormat() {}

    static Policy.Sharing read(JsonFields policy) {
        return new Policy.Sharing(
                policy.choice(SHARED_WRITES, REVIEW, false),
                names(policy, "publish", MAX_PUBLISHED, NameRules::handle),
                names(policy, "subscribe", MAX_SUBSCRIPTIONS, SharingFormat::teamAndPool));
    }

    /** Null where a pin leaves it to the team. */
    static @Nullable Boolean review(JsonFields pin) {
        return pin.has(SHARED_WRITES) ? pin.choice(SHARED_WRITES, REVIEW, false) : null;
    }

    static void write(Policy.Sharing sharing, ObjectNode policy) {
        write(sharing.review(), policy);
        sharing.publish().forEach(policy.putArray("publish")::add);
        sharing.subscribe().forEach(policy.putArray("subscribe")::add);
    }

    static void write(@Nullable Boolean review, ObjectNode holder) {
        if (review != null) {
            holder.put(SHARED_WRITES, review ? "review" : "open");
        }
    }

    private static List<String> names(JsonFields policy, String key, int most, BinaryOperator<String> reader) {
        List<String> given = policy.texts(key, most, MAX_NAME_LENGTH);
        return IntStream.range(0, given.size())
                .mapToObj(i -> reader.apply(given.get(i), policy.path(key + "[" + i + "]")))
                .distinct()
                .toList();
    }

    private static String teamAndPool(String given, String path) {
        String[] halves = given.split("/", -1);
        if (halves.length != 2) {
            throw Problem.invalid(path, "must name a team and its pool, like platform/standards");
        }
        return NameRules.handle(halves[0], path) + "/" + NameRules.handle(halves[1], path);
    }
}
