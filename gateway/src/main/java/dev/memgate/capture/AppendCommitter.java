package dev.memgate.capture;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.AccessRules;
import dev.memgate.access.WritableSides;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.WriteThreads;
import dev.memgate.database.GroupCommit;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.Document;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.WriteGrant;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Commits screened writes, each at the end of its document. Small calls that arrive together share a transaction, and so
 * its statements and its flush. If that meets any trouble, each goes alone, so that none fails for another's sake.
 */
@Component
@RequiredArgsConstructor
class AppendCommitter {

    private static final int MAX_GROUP = 64;
    private static final int MAX_GROUPED_BYTES = 64 * 1024;

    private record CustomId(
            UUID memberId, long sideId, @Nullable String id) {}

    /** One call's writes, and what the latest try to commit them would answer. */
    private record Submission(
            Call call,
            List<GrantedWrite> writes,
            long bytes,
            Instant arrivedAt,
            List<WriteAcknowledgement> acknowledgements) {
        List<WriteGrant> grants() {
            return writes.stream().map(GrantedWrite::grant).toList();
        }
    }

    /** What the ledger holds of a group's writes. Planning adds to it, so each write sees those before it. */
    private record Known(Map<CustomId, DocumentEntry> documents, Map<String, Set<String>> turns, RecentWrites recent) {}

    private final LedgerWriter ledger;
    private final WritableSides sides;
    private final WritePlans plans;
    private final AuditedCommits commits;
    private final TextFingerprints fingerprints;
    private final Clock clock;
    private final GroupCommit<Submission> groups = new GroupCommit<>(MAX_GROUP, this::storeTogether);

    /** Gives an acknowledgement for each write, in their order. */
    Mono<List<WriteAcknowledgement>> commit(Call call, List<GrantedWrite> writes) {
        Submission submission = submit(call, writes);
        Mono<Void> alone = alone(submission, saved -> Mono.empty());
        return (writes.size() > 1 || submission.bytes() > MAX_GROUPED_BYTES
                        ? alone
                        : commits.inGroup(call, submission.grants(), groups.add(submission), alone))
                .then(Mono.fromSupplier(() -> List.copyOf(submission.acknowledgements())));
    }

    /** The same, with a further step in the transaction, which no other call then shares. */
    Mono<List<WriteAcknowledgement>> commit(Call call, List<GrantedWrite> writes, Captures.Alongside step) {
        Submission submission = submit(call, writes);
        return alone(submission, step).then(Mono.fromSupplier(() -> List.copyOf(submission.acknowledgements())));
    }

    /** The calls that wait for the next group. */
    int waiting() {
        return groups.waiting();
    }

    private Submission submit(Call call, List<GrantedWrite> writes) {
        long bytes = writes.stream()
                .mapToLong(write -> GrantedWrite.cost(write.draft()))
                .sum();
        return new Submission(call, writes, bytes, clock.instant(), new ArrayList<>());
    }

    private Mono<Void> alone(Submission submission, Captures.Alongside step) {
        return Mono.defer(() -> commits.adding(
                        submission.call(),
                        submission.grants(),
                        store(List.of(submission))
                                .then(Mono.defer(() -> step.apply(submission.acknowledgements())))
                                .thenReturn(true)))
                .then();
    }

    private Mono<Void> storeTogether(List<Submission> group) {
        return commits.together(group.stream().map(Submission::call).toList(), store(group));
    }

    private Mono<Void> store(List<Submission> group) {
        return ledger.takeTurns(
                        keys(group, write -> requireNonNullElse(write.draft().customId(), write.retryKey())))
                .thenMany(Flux.fromIterable(group).concatMap(this::confirmShared))
                .then(ledger.lockByCustomId(Stream.concat(
                                        keys(group, write -> write.draft().customId()).stream(),
                                        keys(group, SessionClaims::sessionOf).stream())
                                .distinct()
                                .toList())
                        .collectMap(found -> new CustomId(found.memberId(), found.sideId(), found.customId())))
                .flatMap(documents -> known(group, documents))
                .publishOn(WriteThreads.forBytes(
                        group.stream().mapToLong(Submission::bytes).sum()))
                .flatMap(known -> plans.carryOut(group.stream()
                        .map(submission -> plan(submission, known))
                        .toList()));
    }

    private Mono<Void> confirmShared(Submission submission) {
        List<WriteDraft> shared = submission.writes().stream()
                .filter(write -> write.grant().side().visibility() != Visibility.PRIVATE
                        && write.draft().customId() != null)
                .map(GrantedWrite::draft)
                .toList();
        return shared.isEmpty() ? Mono.empty() : sides.confirmShared(submission.call(), shared);
    }

    private WritePlan plan(Submission submission, Known known) {
        Call call = submission.call();
        Instant now = clock.instant();
        WritePlan plan = plans.begin(call, now);
        submission.acknowledgements().clear();
        for (GrantedWrite sent : submission.writes()) {
            WriteDraft draft = sent.draft();
            var customId =
                    new CustomId(call.caller().memberId(), sent.grant().side().id(), draft.customId());
            DocumentEntry before =
                    draft.customId() == null ? null : known.documents().get(customId);
            before = before != null
                    ? before
                    : DocumentEntry.begin(call.caller().memberId(), sent.grant().side(), draft, now);
            // The empty entry stays, or an unmarked write under the same custom id would pass for a note, and be
            // shared.
            GrantedWrite write = AccessRules.keep(call.policy(), before.kind(), draft.kind())
                            .isGranted()
                    ? sent
                    : GrantedWrite.of(call, sent.grant(), draft.withNothingKept("captures_none"), 0, fingerprints);
            String sessionId = SessionClaims.sessionOf(write);
            var sessionKey = new CustomId(customId.memberId(), customId.sideId(), sessionId);
            DocumentEntry session = sessionId == null ? null : known.documents().get(sessionKey);
            String repeated;
            if (session != null && SessionClaims.isClaimed(session, now)) {
                DocumentEntry used = SessionClaims.used(session, now);
                known.documents().put(sessionKey, used);
                plan.documents.put(used.id(), used);
                repeated = used.id();
            } else {
                repeated = known.recent().repeatedBy(write, before, plan, submission.arrivedAt());
            }
            if (repeated != null) {
                call.audit().count("retries", 1);
                submission.acknowledgements().add(write.acknowledge(repeated, Document.Status.QUEUED));
                continue;
            }

            DocumentEntry after =
                    plan.append(before, write, known.turns().computeIfAbsent(before.id(), id -> new HashSet<>()));
            known.documents().put(customId, after);
            submission.acknowledgements().add(WritePlan.acknowledge(before, after, write));
        }
        plan.parts.forEach(known.recent()::add);
        return plan;
    }

    private Mono<Known> known(List<Submission> group, Map<CustomId, DocumentEntry> documents) {
        List<GrantedWrite> writes = group.stream()
                .flatMap(submission -> submission.writes().stream())
                .toList();
        List<String> marks =
                writes.stream().flatMap(write -> write.turns().marks().stream()).toList();
        return ledger.heldTurns(
                        documents.values().stream().map(DocumentEntry::id).toList(), marks)
                .zipWhen(turns -> recent(group, writes), (turns, recent) -> new Known(documents, turns, recent));
    }

    private Mono<RecentWrites> recent(List<Submission> group, List<GrantedWrite> writes) {
        Instant since = group.stream()
                .map(submission -> submission.arrivedAt().minus(RecentWrites.window(submission.call())))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return ledger.writtenSince(
                        since,
                        writes.stream().map(GrantedWrite::fingerprint).toList(),
                        writes.stream().map(GrantedWrite::retryKey).toList())
                .concatWith(ledger.writtenUnder(writes.stream()
                        .filter(GrantedWrite::hasClientKey)
                        .map(GrantedWrite::retryKey)
                        .toList()))
                .collect(RecentWrites::new, RecentWrites::add);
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
