package dev.memgate.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.GuardedReader;
import dev.memgate.call.Call;
import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.capture.Captures;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import dev.memgate.input.InputText;
import dev.memgate.ledger.CustomIdHistory;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.TagResolution;
import dev.memgate.store.UpstreamNamespaces.Held;
import dev.memgate.store.UpstreamNamespaces.Place;
import dev.memgate.store.adopted.OldClientMarks;
import dev.memgate.team.Members;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Copies the project documents of a namespace that cannot be shared as it is. They go the way of any write. */
@Component
@RequiredArgsConstructor
public class NamespaceCopies {

    private static final int DOCUMENTS_PER_STEP = 20;
    private static final int SAMPLE = 10;
    private static final int BYTES_PER_TOKEN = 4;

    /** Supermemory's list price for ingesting text. */
    private static final double DOLLARS_PER_TOKEN = 5e-6;

    /** What a namespace holds, and about what it would cost to copy its project documents to Supermemory. */
    public record Estimate(int documents, int personalDocuments, int projectDocuments, long tokens, double dollars) {}

    /** How far a copy has come. Its next step is null at the end. */
    public record Step(
            int copied,
            int skipped,
            long seen,
            long total,
            @Nullable Integer next) {}

    private final GuardedReader reader;
    private final NamespaceSurveys surveys;
    private final AdoptionTable adoptions;
    private final CustomIdHistory history;
    private final Members members;
    private final CallPath callPath;
    private final Captures captures;

    /** A list gives no sizes, so the estimate rests on a sample spread evenly over time. */
    public Mono<Estimate> estimate(Team team, OldNamespace namespace) {
        Place place = namespace.paidBy(team);
        return requireNobodys(namespace).then(surveys.of(place)).flatMap(survey -> {
            List<Held> project = namespace.isPersonal() ? List.of() : survey.project();
            int all = survey.documents().size();
            int sampled = Math.min(SAMPLE, project.size());
            return Flux.range(0, sampled)
                    .concatMap(i -> reader.projectDocument(
                            place, project.get(i * project.size() / sampled).id()))
                    .collect(Collectors.averagingInt(held -> text(held).getBytes(UTF_8).length))
                    .map(bytes -> (long) Math.ceil(bytes * project.size() / BYTES_PER_TOKEN))
                    .map(tokens -> new Estimate(
                            all, all - project.size(), project.size(), tokens, tokens * DOLLARS_PER_TOKEN));
        });
    }

    /** Copies the next few into the shared pool that the tag leads to. Repeating a step adds nothing. */
    public Mono<Step> step(Team team, OldNamespace namespace, String tag, int step, RequestOrigin origin) {
        namespace.requireShareable();
        return requireNobodys(namespace)
                .then(reader.projectDocuments(namespace.paidBy(team), step, DOCUMENTS_PER_STEP))
                .flatMap(page -> {
                    List<WriteDraft> drafts = page.items().stream()
                            .filter(held -> !InputText.isBlank(text(held)))
                            .map(held -> draft(tag, held))
                            .toList();
                    long seen = Math.min(page.total(), (step + 1L) * DOCUMENTS_PER_STEP);
                    int onPage = (int) (seen - (long) step * DOCUMENTS_PER_STEP);
                    return write(team, namespace, tag, drafts, origin)
                            .map(copied -> new Step(
                                    copied,
                                    Math.max(0, onPage - copied),
                                    seen,
                                    page.total(),
                                    seen < page.total() ? step + 1 : null));
                });
    }

    private Mono<Void> requireNobodys(OldNamespace namespace) {
        return adoptions
                .of(List.of(namespace.name()))
                .filter(adoption -> !adoption.side().isShared())
                .flatMap(adoption -> Mono.error(Problem.inField(
                        CallError.CONFLICT,
                        "namespace",
                        "is adopted as one member's private memory, so it cannot be copied")))
                .then();
    }

    private static WriteDraft draft(String tag, Held held) {
        Metadata metadata = OldClientMarks.plain(held.metadata());
        return WriteDraft.copy(
                tag,
                "copy:" + held.id(),
                text(held),
                metadata,
                WriteKind.NOTE,
                held.createdAt().toString());
    }

    /** No token makes these writes, so an id derived from the namespace stands for one in the ledger. */
    private Mono<Integer> write(
            Team team, OldNamespace namespace, String tag, List<WriteDraft> drafts, RequestOrigin origin) {
        UUID token = UUID.nameUUIDFromBytes((team.id() + namespace.name()).getBytes(UTF_8));
        return members.serviceAccount(team, Adoptions.AUTHOR)
                .map(author -> new Caller(
                        team.id(),
                        team.name(),
                        author.id(),
                        author.name(),
                        null,
                        Role.MEMBER,
                        token,
                        "copy",
                        namespace.upstream()))
                .flatMap(caller -> callPath.change(
                        new IncomingCall(caller, origin, "document.copy", 0), call -> add(call, tag, drafts)))
                .map(CallResult::value);
    }

    /** An earlier copy that the team has since deleted or edited stays as they left it. */
    private Mono<Integer> add(Call call, String tag, List<WriteDraft> drafts) {
        call.markLongJob();
        UUID author = call.caller().memberId();
        List<String> ids = drafts.stream()
                .map(WriteDraft::customId)
                .filter(Objects::nonNull)
                .toList();
        return Mono.fromSupplier(() -> Adoptions.pool(call.policy(), tag, null))
                .flatMap(pool -> history.deletedOrEdited(author, ids)
                        .filter(earlier -> TagResolution.of(author, call.policy(), earlier.tag(), null)
                                .pool()
                                .equals(pool))
                        .map(CustomIdHistory.Use::customId)
                        .collect(Collectors.toSet()))
                .map(changed -> drafts.stream()
                        .filter(draft -> !changed.contains(draft.customId()))
                        .toList())
                .publishOn(Schedulers.boundedElastic())
                .flatMap(wanted -> wanted.isEmpty()
                        ? Mono.just(0)
                        : captures.add(call, wanted).thenReturn(wanted.size()));
    }

    private static String text(Held held) {
        return requireNonNullElse(held.body().content(), "");
    }
}
