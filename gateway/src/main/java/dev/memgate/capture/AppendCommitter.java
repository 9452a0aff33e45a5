package dev.memgate.capture;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.database.GroupCommit;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Document;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.WriteGrant;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Commits screened writes, each at the end of its document. Small calls that arrive together share a transaction, and
 * so its statements and its flush. If that meets any trouble, each goes alone, so that none fails for another's sake.
 */
@Component
class AppendCommitter {

    /** For a client that says it is retrying. Its attempts are a timeout of up to a minute apart. */
    private static final Duration RETRY_WINDOW = Duration.ofMinutes(10);

    /** For a client that keeps no count, where only timing tells a retry from a person who repeats themselves. */
    private static final Duration UNMARKED_RETRY_WINDOW = Duration.ofSeconds(10);

    private static final int MAX_GROUP = 64;
    private static final int MAX_GROUPED_BYTES = 64 * 1024;

    private record CustomId(
            UUID memberId, long sideId, @Nullable String id) {}

    private record Attempt(String documentId, Instant at, boolean deleted) {}

    /** One call's writes, and what the latest try to commit them would answer. */
    private record Submission(
            Call call, List<GrantedWrite> writes, long bytes, List<WriteAcknowledgement> acknowledgements) {

        /** Zero for a call that says it is a first attempt. */
        Duration retryWindow() {
            Integer retryCount = call.incoming().retryCount();
            return retryCount == null ? UNMARKED_RETRY_WINDOW : retryCount == 0 ? Duration.ZERO : RETRY_WINDOW;
        }

        /**
         * A marked retry of something deleted meanwhile must not bring it back, but the same text without that mark may
         * be somebody saving it anew.
         */
        boolean repeats(Attempt earlier, Instant now) {
            return !retryWindow().isZero()
                    && earlier.at().isAfter(now.minus(retryWindow()))
                    && (call.incoming().retryCount() != null || !earlier.deleted());
        }
    }

    private final TextFingerprints fingerprints;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final WriteBudgets budgets;
    private final AuditedCommits commits;
    private final Clock clock;
    private final GroupCommit<Submission> groups;

    AppendCommitter(
            TextFingerprints fingerprints,
            LedgerWriter ledger,
            Outbox outbox,
            WriteBudgets budgets,
            AuditedCommits commits,
            Clock clock) {
        this.fingerprints = fingerprints;
        this.ledger = ledger;
        this.outbox = outbox;
        this.budgets = budgets;
        this.commits = commits;
        this.clock = clock;
        this.groups = new GroupCommit<>(
                MAX_GROUP,
                group -> commits.together(group.stream().map(Submission::call).toList(), store(group)));
    }

    /** Gives an acknowledgement for each write, in their order. */
    Mono<List<WriteAcknowledgement>> commit(Call call, List<GrantedWrite> writes) {
        long bytes = writes.stream()
                .mapToLong(write -> GrantedWrite.cost(write.draft()))
                .sum();
        var submission = new Submission(call, writes, bytes, new ArrayList<>());
        List<WriteGrant> grants = writes.stream().map(GrantedWrite::grant).toList();
        Mono<Void> alone = Mono.defer(() ->
                        commits.adding(call, grants, store(List.of(submission)).thenReturn(true)))
                .then();
        return (writes.size() > 1 || bytes > MAX_GROUPED_BYTES
                        ? alone
                        : commits.inGroup(call, grants, groups.add(submission), alone))
                .then(Mono.fromSupplier(() -> List.copyOf(submission.acknowledgements())));
    }

    /** The calls that wait for the next group. */
    int waiting() {
        return groups.waiting();
    }

    private Mono<Void> store(List<Submission> group) {
        long bytes = group.stream().mapToLong(Submission::bytes).sum();
        return ledger.takeTurns(
                        keys(group, write -> requireNonNullElse(write.draft().customId(), write.retryKey())))
                .then(ledger.lockByCustomId(keys(group, write -> write.draft().customId()))
                        .collectMap(found -> new CustomId(found.memberId(), found.sideId(), found.customId())))
                .flatMap(known -> earlierAttempts(group)
                        .publishOn(Captures.threadFor(bytes))
                        .map(earlier -> group.stream()
                                .map(submission -> plan(submission, known, earlier))
                                .toList()))
                .flatMap(plans -> WritePlan.carryOut(plans, ledger, outbox, budgets));
    }

    /** Adds to both maps, so that the next in the group finds what it would have found in the database. */
    private WritePlan plan(
            Submission submission, Map<CustomId, DocumentEntry> known, Map<String, List<Attempt>> earlier) {
        Call call = submission.call();
        Instant now = clock.instant();
        var plan = new WritePlan(call, fingerprints, now);
        submission.acknowledgements().clear();
        for (GrantedWrite write : submission.writes()) {
            WriteDraft draft = write.draft();
            List<Attempt> attempts = earlier.computeIfAbsent(write.retryKey(), key -> new ArrayList<>());
            Attempt repeated = attempts.stream()
                    .filter(attempt -> submission.repeats(attempt, now))
                    .reduce((older, newer) -> newer)
                    .orElse(null);
            if (repeated != null) {
                call.audit().count("retries", 1);
                submission
                        .acknowledgements()
                        .add(new WriteAcknowledgement(repeated.documentId(), Document.Status.QUEUED, draft.removals()));
                continue;
            }
            var customId =
                    new CustomId(call.caller().memberId(), write.grant().side().id(), draft.customId());
            DocumentEntry before = draft.customId() == null ? null : known.get(customId);
            before = before != null
                    ? before
                    : DocumentEntry.begin(call.caller(), write.grant().side(), draft, now);
            DocumentEntry after = plan.append(before, write);
            known.put(customId, after);
            if (after.lastPart() > before.lastPart()) {
                attempts.add(new Attempt(after.id(), now, false));
            }
            submission.acknowledgements().add(Captures.acknowledge(before, after, draft));
        }
        return plan;
    }

    /** By retry key, the oldest first. */
    private Mono<Map<String, List<Attempt>>> earlierAttempts(List<Submission> group) {
        List<GrantedWrite> writes = group.stream()
                .filter(submission -> !submission.retryWindow().isZero())
                .flatMap(submission -> submission.writes().stream())
                .toList();
        if (writes.isEmpty()) {
            return Mono.just(new HashMap<>());
        }
        Duration window = group.stream()
                .map(Submission::retryWindow)
                .max(Duration::compareTo)
                .orElseThrow();
        return ledger.writtenSince(
                        clock.instant().minus(window),
                        writes.stream().map(GrantedWrite::fingerprint).toList(),
                        writes.stream().map(GrantedWrite::retryKey).toList())
                .collect(
                        HashMap::new,
                        (byKey, part) -> byKey.computeIfAbsent(part.retryKey(), key -> new ArrayList<>())
                                .add(attempt(part)));
    }

    private static Attempt attempt(PartEntry part) {
        boolean deleted = part.state() == PartState.DELETING || part.state() == PartState.DELETED;
        return new Attempt(part.documentId(), part.createdAt(), deleted);
    }

    private static List<LedgerWriter.Key> keys(List<Submission> group, Function<GrantedWrite, @Nullable String> text) {
        List<LedgerWriter.Key> keys = new ArrayList<>();
        for (Submission submission : group) {
            for (GrantedWrite write : submission.writes()) {
                String key = text.apply(write);
                if (key != null) {
                    keys.add(new LedgerWriter.Key(submission.call().caller().memberId(), key));
                }
            }
        }
        return keys;
    }
}
