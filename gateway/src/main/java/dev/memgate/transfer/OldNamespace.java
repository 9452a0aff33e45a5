package dev.memgate.transfer;

import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.TagKind;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.team.Team;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A namespace that the gateway did not make, and what its name says. */
public record OldNamespace(String upstream, String name) {

    public static final int MAX_LENGTH = 100;

    private static final Pattern VALID = Pattern.compile("[a-zA-Z0-9_:-]+");

    /** Wider than the tags that pools know, because plugins let the prefix be set. */
    private static final Pattern USER = Pattern.compile(".*_user_([0-9a-f]{16})");

    public OldNamespace {
        if (!isOld(name)) {
            throw Problem.invalid("namespace", "must be one of the upstream's that the gateway did not make");
        }
    }

    static boolean isOld(String name) {
        return VALID.matcher(name).matches() && !name.toLowerCase(Locale.ROOT).startsWith(PoolSide.OWN_PREFIX);
    }

    /** The hash of an email address that a user tag ends in. */
    @Nullable
    String emailHash() {
        Matcher match = USER.matcher(folded());
        return match.matches() ? match.group(1) : null;
    }

    /** Plugins keep one person's memories under such a tag, often with no mark on the documents. */
    public boolean isPersonal() {
        return emailHash() != null || !TagKind.of(folded()).isPinnable();
    }

    /** Everybody who worked on the repository wrote under such a tag. */
    public boolean isRepository() {
        return !isPersonal() && folded().startsWith("repo_");
    }

    /** The tag under which it is adopted unless another is named. All user tags mean one pool, whatever their prefix. */
    public String defaultTag() {
        return emailHash() != null && TagKind.of(name) != TagKind.USER ? TagKind.DEFAULT_TAG : name;
    }

    /** Throws if the name alone rules out showing any of it to a team. */
    void requireShareable() {
        if (isPersonal()) {
            throw Problem.inField(
                    CallError.CONFLICT, "namespace", "is a personal tag, so it can only be adopted for one member");
        }
    }

    /** For background work, which must not take from the budget for recall. */
    UpstreamNamespaces.Place paidBy(Team team) {
        return new UpstreamNamespaces.Place(upstream, name, team.id(), BudgetLane.WRITE);
    }

    private String folded() {
        return name.toLowerCase(Locale.ROOT);
    }
}
