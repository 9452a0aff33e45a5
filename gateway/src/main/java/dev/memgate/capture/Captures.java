package dev.memgate.capture;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.WritableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.call.WriteThreads;
import dev.memgate.input.Json;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.NoteOutlook;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.WriteGrant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Takes writes: all of a call's are on disk, in the ledger, the outbox and the audit log, or none is. */
@Component
@RequiredArgsConstructor
public class Captures {

    /** As much as a body could spell out. */
    private static final int MAX_LABEL_LENGTH = 10 * 1024 * 1024;

    /** The second placement sees the transcript that outdated the first, and a private side is never outdated. */
    private static final Retry PLACE_AGAIN = Retry.max(3).filter(WritableSides.PlacementOutdated.class::isInstance);

    /** A step that is committed with the writes, or not at all. It is given their acknowledgements, in their order. */
    public interface Alongside {
        Mono<Void> apply(List<WriteAcknowledgement> saved);
    }

    private final TextGuard guard;
    private final WritableSides sides;
    private final WriteBudgets budgets;
    private final TextFingerprints fingerprints;
    private final Outbox outbox;
    private final AppendCommitter committer;

    public Mono<WriteAcknowledgement> add(Call call, WriteDraft draft) {
        return add(call, List.of(draft)).map(saved -> saved.get(0));
    }

    /** Gives an acknowledgement for each draft, in their order. */
    public Mono<List<WriteAcknowledgement>> add(Call call, List<WriteDraft> drafts) {
        return store(call, drafts, screened -> sides.place(call, screened, false), (write, position) -> write);
    }

    /** Each draft is the whole of its document. With {@code wasPrivate} they are private, whatever their marks. */
    public Mono<List<WriteAcknowledgement>> addWhole(
            Call call, List<WriteDraft> drafts, boolean wasPrivate, Alongside step) {
        return store(
                call,
                drafts,
                screened -> sides.place(call, screened, wasPrivate),
                (write, position) -> write.asWhole(),
                writes -> committer.commit(call, writes, step));
    }

    /** Stores nothing if the member has ever sent the same drafts with the same key. */
    public Mono<List<WriteAcknowledgement>> addOnce(Call call, List<WriteDraft> drafts, String key) {
        return store(call, drafts, screened -> sides.place(call, screened, false), (write, position) -> {
            WriteDraft sent = drafts.get(position);
            return write.knownBy(fingerprints.of(Json.array()
                    .add(call.caller().memberId().toString())
                    .add(key)
                    .add(position)
                    .add(sent.customId())
                    .add(fingerprints.of(sent))
                    .toString()));
        });
    }

    /** For the admin UI, where a person names a shared pool by its label. */
    public Mono<WriteAcknowledgement> addToPool(Call call, String label, String text) {
        WriteDraft note = WriteDraft.text(
                SharedPool.tagFor(call.policy(), label), null, text, Metadata.EMPTY, IngestOptions.NONE);
        return store(
                        call,
                        List.of(note),
                        screened -> sides.inSharedPool(call, label, note).map(List::of),
                        (write, position) -> write)
                .map(saved -> saved.get(0));
    }

    /** Saves a note beside a memory, which is forgotten once the store has the note. */
    public Mono<WriteAcknowledgement> addInPlaceOf(
            Call call, WriteGrant grant, ForgottenMemory memory, WriteDraft note) {
        return store(
                        call,
                        List.of(note),
                        screened -> Mono.just(List.of(grant)),
                        (write, position) -> write.replacing(memory))
                .map(saved -> saved.get(0));
    }

    public Mono<NoteOutlook> outlook(Call call, String tag) {
        return sides.outlook(call, guard.name(tag));
    }

    /** Throws unless the team takes files. For a front door to call before it reads one. */
    public static void requireUploads(Call call) {
        if (!call.policy().fileUploads()) {
            throw Problem.of(CallError.UPLOADS_OFF, "File uploads are off for your team.");
        }
    }

    private Mono<List<WriteAcknowledgement>> store(
            Call call,
            List<WriteDraft> drafts,
            Function<List<WriteDraft>, Mono<List<WriteGrant>>> place,
            BiFunction<GrantedWrite, Integer, GrantedWrite> finish) {
        return store(call, drafts, place, finish, writes -> committer.commit(call, writes));
    }

    private Mono<List<WriteAcknowledgement>> store(
            Call call,
            List<WriteDraft> drafts,
            Function<List<WriteDraft>, Mono<List<WriteGrant>>> place,
            BiFunction<GrantedWrite, Integer, GrantedWrite> finish,
            Function<List<GrantedWrite>, Mono<List<WriteAcknowledgement>>> commit) {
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
                .subscribeOn(WriteThreads.forBytes(labels + guidance))
                .delayUntil(screened ->
                        budgets.admit(call.caller().teamId(), call.policy().limits(), screened.size(), cost(screened)))
                .flatMap(screened -> Mono.defer(() -> place.apply(screened))
                        .publishOn(WriteThreads.forBytes(cost(screened)))
                        .flatMap(grants -> commit.apply(writes(call, grants, screened, finish)))
                        .retryWhen(PLACE_AGAIN));
    }

    private static long cost(List<WriteDraft> drafts) {
        return drafts.stream().mapToLong(GrantedWrite::cost).sum();
    }

    private List<GrantedWrite> writes(
            Call call,
            List<WriteGrant> grants,
            List<WriteDraft> drafts,
            BiFunction<GrantedWrite, Integer, GrantedWrite> finish) {
        return IntStream.range(0, grants.size())
                .mapToObj(i -> finish.apply(write(call, grants.get(i), drafts.get(i), i), i))
                .toList();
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
