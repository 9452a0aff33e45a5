package dev.memgate.identity.scim;

import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Makes each of the directory's changes one transaction, with its effect on people and its audit events. */
@Component
@RequiredArgsConstructor
class ScimChanges {
    private final ScimResources resources;
    private final ProvisionedPeople people;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    Mono<ScimResource> create(RequestOrigin origin, ScimType type, ScimDraft draft) {
        return inTurn(resources
                .save(type, UUID.randomUUID(), draft)
                .delayUntil(saved -> settle(origin, "create", saved, List.of())));
    }

    /** Empty if there is no such resource. */
    Mono<ScimResource> update(
            RequestOrigin origin, ScimType type, UUID id, Function<ScimResource, Mono<ScimDraft>> change) {
        return inTurn(resources
                .find(type, id)
                .flatMap(before -> change.apply(before)
                        .flatMap(draft -> resources.save(type, id, draft))
                        .delayUntil(saved -> settle(origin, "update", saved, before.members()))));
    }

    /** Empty if there is no such resource. A deleted user's tokens are revoked for good, and their memories stay. */
    Mono<ScimResource> delete(RequestOrigin origin, ScimType type, UUID id) {
        return inTurn(resources
                .find(type, id)
                .delayUntil(before -> resources
                        .delete(id)
                        .then(people.personOf(id))
                        .flatMapMany(person -> people.revokeTokens(person).startWith(person))
                        .collectList()
                        .flatMap(concerned -> finish(origin, "delete", before, List.of(), concerned))));
    }

    private Mono<Void> settle(RequestOrigin origin, String verb, ScimResource saved, List<UUID> formerMembers) {
        return people.personOf(saved.id())
                .flux()
                .collectList()
                .flatMap(person -> finish(origin, verb, saved, formerMembers, person));
    }

    /** The event gives ids and no name, since the name of somebody who never signed in could not be erased. */
    private Mono<Void> finish(
            RequestOrigin origin, String verb, ScimResource resource, List<UUID> formerMembers, List<UUID> concerned) {
        List<UUID> users = Stream.of(List.of(resource.id()), resource.members(), formerMembers)
                .flatMap(List::stream)
                .toList();
        List<String> ids = Stream.concat(Stream.of(resource.id()), concerned.stream())
                .map(UUID::toString)
                .toList();
        Map<String, String> details = resource.type() == ScimType.USER
                ? Map.of("joined", Boolean.toString(!concerned.isEmpty()))
                : Map.of("members", Integer.toString(resource.members().size()));
        String action = "scim_%s.%s".formatted(NameRules.of(resource.type()), verb);
        return audit.recordInTransaction(
                        AuditEvent.of(origin, ProvisionedPeople.ACTOR, action, AuditEvent.OK, ids, details))
                .then(people.update(origin, users));
    }

    private <T> Mono<T> inTurn(Mono<T> change) {
        return people.lock().then(change).as(transactions::transactional);
    }
}
