package dev.memgate.transfer;

import dev.memgate.identity.Credentials;
import dev.memgate.pool.Adoption;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Whom an old tag seems to belong to. A suggestion grants nothing. */
@Component
@RequiredArgsConstructor
public class NamespaceOwners {

    private static final int HASH_LENGTH = 16;

    /** A member's private pool, or with no member a shared one. */
    public record Suggestion(
            String team, @Nullable UUID memberId, @Nullable String member, String pool) {}

    /** A namespace, where it might go, and where it has gone. */
    public record Candidate(
            OldNamespace namespace,
            long documents,
            long memories,
            Instant updatedAt,
            List<Suggestion> suggestions,
            @Nullable Adoption adoption) {}

    /** One of the upstream's pages, less the gateway's own namespaces. So it may be empty though more follow. */
    public record Candidates(List<Candidate> items, boolean more) {}

    private final UpstreamNamespaces namespaces;
    private final AdoptionTable adoptions;
    private final Members members;
    private final Roles roles;
    private final Teams teams;
    private final Policies policies;

    public Mono<Candidates> candidates(String upstream, String text, int page) {
        return namespaces.list(upstream, text, page).flatMap(listed -> {
            List<UpstreamNamespaces.Summary> old = listed.items().stream()
                    .filter(each -> OldNamespace.isOld(each.name()))
                    .toList();
            Mono<Map<String, Adoption>> adopted = adoptions
                    .of(old.stream().map(UpstreamNamespaces.Summary::name).toList())
                    .collectMap(adoption -> NameRules.fold(adoption.side().namespace()));
            return Mono.zip(byEmailHash(), teamPolicies(), adopted)
                    .flatMapMany(known -> Flux.fromIterable(old).concatMap(summary -> {
                        var namespace = new OldNamespace(upstream, summary.name());
                        return people(namespace, known.getT1())
                                .concatWith(Flux.fromIterable(pins(namespace, known.getT2())))
                                .collectList()
                                .map(suggestions -> new Candidate(
                                        namespace,
                                        summary.documents(),
                                        summary.memories(),
                                        summary.updatedAt(),
                                        suggestions,
                                        known.getT3().get(NameRules.fold(summary.name()))));
                    }))
                    .collectList()
                    .map(found -> new Candidates(found, (page + 1L) * UpstreamNamespaces.MAX_PAGE < listed.total()));
        });
    }

    /** The people with a verified address that hashes to this user tag. */
    Flux<UUID> of(OldNamespace namespace) {
        return byEmailHash().flatMapIterable(known -> matching(namespace, known));
    }

    private Mono<Map<String, Collection<UUID>>> byEmailHash() {
        return members.verifiedEmails()
                .collectMultimap(
                        email -> Credentials.hash(email.getKey()).substring(0, HASH_LENGTH), Map.Entry::getValue);
    }

    private Mono<Map<Team, Policy>> teamPolicies() {
        return teams.all()
                .collectList()
                .flatMapIterable(all -> all)
                .concatMap(team -> policies.of(team.id()).map(policy -> Map.entry(team, policy.policy())))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue, LinkedHashMap::new);
    }

    private Flux<Suggestion> people(OldNamespace namespace, Map<String, Collection<UUID>> known) {
        return Flux.fromIterable(matching(namespace, known))
                .concatMap(members::find)
                .concatMap(person -> roles.of(person.id())
                        .flatMapIterable(HeldRoles::memberships)
                        .map(place -> new Suggestion(
                                place.team().name(),
                                person.id(),
                                person.name(),
                                Adoptions.pool(PolicyFormat.DEFAULT, namespace.defaultTag(), person.id())
                                        .label())));
    }

    private static List<Suggestion> pins(OldNamespace namespace, Map<Team, Policy> policies) {
        return policies.entrySet().stream()
                .filter(team -> !namespace.isPersonal() && team.getValue().pinnedPool(namespace.name()) != null)
                .map(team -> new Suggestion(
                        team.getKey().name(),
                        null,
                        null,
                        Adoptions.pool(team.getValue(), namespace.name(), null).label()))
                .toList();
    }

    private static List<UUID> matching(OldNamespace namespace, Map<String, Collection<UUID>> known) {
        String hash = namespace.emailHash();
        return hash == null
                ? List.of()
                : known.getOrDefault(hash, List.of()).stream().distinct().toList();
    }
}
