package dev.memgate.ledger;

import dev.memgate.guard.names.SecretsInNames;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A memory's id as agents see it. It names the side, so a call with no tag can be checked without asking a store. */
public record MemoryId(long sideId, String inStore) {

    private static final Pattern SHAPE = Pattern.compile("m([1-9][0-9]{0,17})_(.+)");

    public static @Nullable MemoryId parse(String id) {
        Matcher match = SHAPE.matcher(id);
        // The id goes to a store as it came, so it must not carry a secret there.
        return match.matches() && !SecretsInNames.anyIn(id)
                ? new MemoryId(Long.parseLong(match.group(1)), match.group(2))
                : null;
    }

    public static Problem notFound() {
        return Problem.of(CallError.NOT_FOUND, "Memory not found.");
    }

    public static String of(PoolSide side, String inStore) {
        return "m" + side.id() + "_" + inStore;
    }
}
