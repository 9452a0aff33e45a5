package dev.memgate.transfer;

import dev.memgate.guard.TextInspection;
import dev.memgate.http.RequestOrigin;
import dev.memgate.ledger.AdoptedDocuments;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.Adoption;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.TagResolution;
import dev.memgate.store.adopted.OldClientMarks;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import dev.memgate.transfer.NamespaceSurveys.Survey;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Adopts a namespace into a pool, and undoes that. Neither changes anything in the upstream. */
@Component
@RequiredArgsConstructor
public class Adoptions {

    /** Stands as the author of what was written before the gateway came. No service account can have this name. */
    static final String AUTHOR = "existing memories";

    private static final UUID ANY_MEMBER = new UUID(0, 0);

    /**
     * What an admin asks for.
     *
     * @param tag the namespace joins the pool that this leads to
     * @param member whose private side it becomes, or null for a shared side
     */
    public record Request(
            Team team,
            OldNamespace namespace,
            String tag,
            @Nullable UUID member) {}

    /** A request that has passed every check. */
    public static final class Checked {

        private final Request request;
        private final AdoptionTable.Destination destination;
        private final Instant checkedTo;
        private final List<AdoptedDocuments.Found> documents;

        private Checked(Request request, AdoptionTable.Destination destination, Survey survey) {
            this.request = request;
            this.destination = destination;
            this.checkedTo = survey.checkedTo();
            this.documents = survey.documents().stream()
                    .map(held -> new AdoptedDocuments.Found(
                            held.id(),
                            WriteKind.of(held.metadata()),
                            new TextInspection(destination.policy().guards())
                                    .metadata(OldClientMarks.plain(held.metadata())),
                            held.createdAt(),
                            held.updatedAt()))
                    .toList();
        }
    }

    private final AdoptionTable table;
    private final AdoptedDocuments ledger;
    private final NamespaceSurveys surveys;
    private final NamespaceOwners owners;
    private final Policies policies;
    private final Members members;
    private final Roles roles;
    private final Clock clock;

    /** Reads the whole namespace's metadata, so it belongs outside any transaction. */
    public Mono<Checked> check(Request request) {
        OldNamespace namespace = request.namespace();
        UUID member = request.member();
        return (member == null ? Mono.<Void>fromRunnable(namespace::requireShareable) : requireTheirs(request, member))
                .then(table.of(List.of(namespace.name())).next())
                .flatMap(earlier -> Mono.error(AdoptionTable.alreadyAdopted()))
                .then(policies.stored(request.team().id()))
                .map(stored -> new AdoptionTable.Destination(
                        request.team(), stored.policy(), pool(stored.policy(), request.tag(), member), member))
                .flatMap(destination -> surveys.of(namespace.paidBy(request.team()))
                        .publishOn(Schedulers.boundedElastic())
                        .map(survey -> new Checked(request, destination, member == null ? shareable(survey) : survey)));
    }

    /** Belongs in a transaction. In the ledger, the adoption's id stands for the token that wrote the documents. */
    public Mono<Adoption> adopt(Checked checked, String by, RequestOrigin origin) {
        Request request = checked.request;
        OldNamespace namespace = request.namespace();
        Mono<UUID> author = Mono.justOrEmpty(request.member())
                .switchIfEmpty(members.serviceAccount(request.team(), AUTHOR).map(Member::id));
        return table.add(
                        checked.destination,
                        namespace.upstream(),
                        namespace.name(),
                        checked.documents.size(),
                        checked.checkedTo,
                        by)
                .delayUntil(adoption -> author.flatMap(member -> ledger.enter(
                        adoption.side(),
                        request.tag(),
                        new PartAuthor(
                                member, adoption.id(), "adoption", namespace.upstream(), null, origin.requestId()),
                        checked.documents)));
    }

    /** Belongs in a transaction. Empty when the team has no such adoption, or it is already undone. */
    public Mono<Adoption> undo(Team team, UUID id) {
        return table.undo(team.id(), id).delayUntil(undone -> ledger.strike(undone.side(), clock.instant()));
    }

    /** For a member, the pool that the tag has with no pins, since they read that one under any policy. */
    static PoolName pool(Policy policy, String tag, @Nullable UUID member) {
        if (member != null) {
            return TagResolution.of(member, PolicyFormat.DEFAULT, tag, null).pool();
        }
        PoolName pool = TagResolution.of(ANY_MEMBER, policy, tag, null).pool();
        if (!pool.isShared()) {
            throw Problem.inField(CallError.CONFLICT, "tag", "leads to no shared pool in this team; pin it first");
        }
        return pool;
    }

    private Mono<Void> requireTheirs(Request request, UUID member) {
        if (request.namespace().isRepository()) {
            return Mono.error(Problem.inField(
                    CallError.CONFLICT,
                    "namespace",
                    "is a repository's, where anybody may have left transcripts, so it cannot become one member's"));
        }
        return roles.find(request.team(), member)
                .switchIfEmpty(
                        Mono.error(Problem.inField(CallError.NOT_FOUND, "memberId", "is not a member of the team")))
                .thenMany(owners.of(request.namespace()))
                .collectList()
                .filter(known -> !known.isEmpty() && !known.contains(member))
                .flatMap(others -> Mono.error(Problem.inField(
                        CallError.CONFLICT,
                        "namespace",
                        "is the user tag of another person's verified email address")));
    }

    private static Survey shareable(Survey survey) {
        int personal = survey.documents().size() - survey.project().size();
        if (personal > 0) {
            throw Problem.inField(
                    CallError.CONFLICT,
                    "namespace",
                    "holds personal documents or transcripts (%d of %d); copy its project documents instead"
                            .formatted(personal, survey.documents().size()));
        }
        if (!survey.whole()) {
            throw Problem.inField(
                    CallError.CONFLICT,
                    "namespace",
                    "changed while it was being checked; move its clients to the gateway first");
        }
        return survey;
    }
}
