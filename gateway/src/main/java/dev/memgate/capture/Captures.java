package dev.memgate.capture;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.WritableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Problem;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Takes writes: all of a call's are on disk, in the ledger, the outbox and the audit log, or none is. */
@Component
@RequiredArgsConstructor
public class Captures {

    private static final int LARGE_WRITE = 64 * 1024;

    /** As much as a body could spell out. */
    private static final int MAX_LABEL_LENGTH = 10 * 1024 * 1024;

    private final TextGuard guard;
    private final WritableSides placements;
    private final WriteBudgets budgets;
    private final TextFingerprints fingerprints;
    private final Outbox outbox;
    private final AppendCommitter appends;

    public Mono<WriteAcknowledgement> add(Call call, WriteDraft draft) {
        return add(call, List.of(draft)).map(acknowledgements -> acknowledgements.get(0));
    }

    /** Gives an acknowledgement for each draft, in their order. */
    public Mono<List<WriteAcknowledgement>> add(Call call, List<WriteDraft> drafts) {
        return add(call, drafts, draft -> placements.of(call, draft));
    }

    /** Throws unless the team takes files. For a front door to call before it reads one. */
    public static void requireUploads(Call call) {
        if (!call.policy().fileUploads()) {
            throw Problem.of(CallError.UPLOADS_OFF, "File uploads are off for your team.");
        }
    }

    public Mono<List<WriteAcknowledgement>> add(
            Call call, List<WriteDraft> drafts, Function<WriteDraft, Mono<WriteGrant>> place) {
        long labels = drafts.stream().mapToLong(WriteDraft::labelLength).sum();
        if (labels > MAX_LABEL_LENGTH) {
            return Mono.error(Problem.of(
                    CallError.TOO_LARGE, "Counted for each document, the batch has over 10 MiB of metadata."));
        }
        // A batch multiplies what its items inherit, so a short body can still be much work.
        long guidance = drafts.stream()
                .mapToLong(draft ->
                        requireNonNullElse(draft.options().context(), "").length())
                .sum();
        return Mono.fromSupplier(() ->
                        drafts.stream().map(draft -> guard.write(call, draft)).toList())
                .subscribeOn(threadFor(labels + guidance))
                .flatMap(screened -> admit(call, screened, place));
    }

    private Mono<List<WriteAcknowledgement>> admit(
            Call call, List<WriteDraft> screened, Function<WriteDraft, Mono<WriteGrant>> place) {
        long bytes = screened.stream().mapToLong(GrantedWrite::cost).sum();
        Scheduler forText = threadFor(bytes);
        return budgets.admit(call.caller().teamId(), call.policy().limits(), screened.size(), bytes)
                .thenMany(Flux.fromIterable(screened).concatMap(place))
                .collectList()
                .publishOn(forText)
                .map(grants -> IntStream.range(0, grants.size())
                        .mapToObj(i -> write(call, grants.get(i), screened.get(i), i))
                        .toList())
                .flatMap(writes -> appends.commit(call, writes));
    }

    /** Where to hash and slice so many bytes. */
    public static Scheduler threadFor(long bytes) {
        return bytes > LARGE_WRITE ? Schedulers.boundedElastic() : Schedulers.immediate();
    }

    public static WriteAcknowledgement acknowledge(DocumentEntry before, DocumentEntry after, WriteDraft draft) {
        boolean nothingKept = after.lastPart() == before.lastPart() && InputText.isBlank(draft.content());
        return new WriteAcknowledgement(
                after.id(), nothingKept ? Document.Status.DONE : Document.Status.QUEUED, draft.removals());
    }

    private GrantedWrite write(Call call, WriteGrant grant, WriteDraft draft, int position) {
        UploadedFile upload = draft.upload();
        if (upload != null) {
            requireUploads(call);
            if (!outbox.accepts(grant, upload)) {
                throw Problem.inField(CallError.UNSUPPORTED, "file", "must be text: this pool is in the local store");
            }
        }
        return GrantedWrite.of(call, grant, draft, position, fingerprints);
    }
}
