package dev.memgate.store.adopted;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Adoption;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * Keeps what an old client writes to a shared adopted namespace from reaching the team. Profiles and inferred memories
 * name no source, so no filter would do: one personal document suspends the whole side.
 */
@Component
@RequiredArgsConstructor
public class PersonalDocumentWatch {

    public static final int CHANGES_WATCHED = 50;

    private final AdoptionTable adoptions;
    private final UpstreamNamespaces namespaces;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    /**
     * The check follows the read, so it sees every document that the read can have seen and that is still there.
     *
     * @param nothing the answer if no document is left, since the check then vouches for none of what was read
     */
    <T> Mono<T> over(PoolSide side, Mono<T> read, Mono<T> nothing) {
        return adoptions
                .active(side)
                .switchIfEmpty(Mono.error(PersonalDocumentWatch::closed))
                .flatMap(adoption -> side.isShared() ? read.flatMap(value -> checked(adoption, value, nothing)) : read);
    }

    private <T> Mono<T> checked(Adoption adoption, T value, Mono<T> nothing) {
        return namespaces
                .lastChanged(UpstreamNamespaces.Place.of(adoption.side()), CHANGES_WATCHED)
                .flatMap(page -> {
                    List<UpstreamNamespaces.Held> latest = page.items();
                    if (latest.isEmpty() && page.total() == 0) {
                        return nothing;
                    }
                    if (latest.stream().anyMatch(OldClientMarks::isPersonal)) {
                        return suspend(adoption, "personal_document");
                    }
                    boolean allSeen = latest.size() >= page.total()
                            || latest.stream()
                                    .anyMatch(document -> !document.updatedAt().isAfter(adoption.checkedTo()));
                    return allSeen ? Mono.just(value) : suspend(adoption, "too_many_changes");
                });
    }

    /** A suspension is permanent, since deleting the document need not remove what was inferred from it. */
    private <T> Mono<T> suspend(Adoption adoption, String reason) {
        var team = new Team(adoption.side().teamId(), adoption.team());
        AuditActor gateway = TeamActors.of(team, null, AuditActor.GATEWAY.member());
        var details = Map.of("namespace", adoption.side().namespace(), "reason", reason);
        var event = AuditEvent.ofBackgroundChange(gateway, "adoption.suspend", adoption.id(), details);
        return adoptions
                .suspend(adoption)
                .flatMap(suspended -> audit.recordInTransaction(event))
                .as(transactions::transactional)
                .then(Mono.error(PersonalDocumentWatch::closed));
    }

    private static Problem closed() {
        return Problem.of(CallError.UPSTREAM_UNAVAILABLE, "The memories that this pool adopted are no longer open.");
    }
}
