package dev.memgate.admin.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.InputText;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyAuthor;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PolicyHistory;
import dev.memgate.pool.StoreNames;
import dev.memgate.settings.BadSetting;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import dev.memgate.team.RoleRule;
import dev.memgate.team.Roles;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import dev.memgate.team.Teams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Applies the teams file before the gateway takes its first request: in one transaction, so whole or not at all. */
@Component
@RequiredArgsConstructor
@Slf4j
class TeamsFileImport implements SmartInitializingSingleton {

    private static final String VARIABLE = "MEMGATE_TEAMS_FILE";
    private static final int MAX_BYTES = 3_000_000;
    private static final String ACTOR = "teams file";

    private final TeamsSettings settings;
    private final StoreNames stores;
    private final Teams teams;
    private final Members members;
    private final Roles roles;
    private final Policies policies;
    private final PolicyHistory history;
    private final ManagedTeams managed;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final RequestOrigin origin = RequestOrigin.gateway();

    @Override
    public void afterSingletonsInstantiated() {
        String path = settings.file();
        if (path == null) {
            return;
        }
        TeamsFile file = read(path);
        teams.lockAll()
                .thenMany(Flux.fromIterable(file.teams()).concatMap(this::apply))
                .then(applyRules(file.rules()))
                .as(transactions::transactional)
                .block();
        log.info("Applied the teams file: {} teams", file.teams().size());
    }

    private TeamsFile read(String path) {
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            BadSetting.unless(bytes.length <= MAX_BYTES, VARIABLE, "names " + path + ", which is larger than 3 MB");
            return TeamsFile.parse(InputText.decode(bytes), stores.names());
        } catch (CharacterCodingException e) {
            throw new BadSetting(VARIABLE, "names " + path + ", which must be saved as UTF-8");
        } catch (IOException e) {
            throw new BadSetting(VARIABLE, "names " + path + ", which is not a file that the gateway can read");
        } catch (Problem problem) {
            throw new BadSetting(VARIABLE, "names " + path + ", which was not applied. " + problem.message());
        }
    }

    private Mono<Void> apply(TeamsFile.DeclaredTeam declared) {
        if (declared.policy() != null) {
            managed.add(declared.name());
        }
        return teams.ensure(declared.name()).flatMap(team -> applyPolicy(team, declared.policy()));
    }

    private Mono<Void> applyPolicy(Team team, @Nullable Policy declared) {
        return policies.stored(team.id())
                .flatMap(before -> policies.put(
                                team.id(),
                                requireNonNullElse(declared, before.policy()),
                                declared == null ? PolicyAuthor.OWNER : PolicyAuthor.TEAMS_FILE)
                        .filter(after -> after.version() != before.version()))
                .delayUntil(after -> history.keepCurrent(team.id(), ACTOR))
                .flatMap(after -> record(team, "team.put", PolicyFormat.summary(after)));
    }

    private Mono<Void> applyRules(Set<RoleRule> rules) {
        return Flux.fromIterable(rules)
                .filter(rule -> rule.kind() == RoleRule.Kind.SERVICE_ACCOUNT)
                .concatMap(rule -> teams.named(requireNonNull(rule.team()))
                        .flatMap(team -> members.serviceAccount(team, rule.value())))
                .thenMany(roles.rules().collect(Collectors.toSet()))
                .concatMap(before -> Flux.concat(
                        absentFrom(rules, before)
                                .concatMap(rule -> roles.remove(rule).then(record("rule.remove", rule))),
                        absentFrom(before, rules)
                                .concatMap(rule -> roles.add(rule).then(record("rule.add", rule)))))
                .then();
    }

    private static Flux<RoleRule> absentFrom(Set<RoleRule> these, Set<RoleRule> candidates) {
        return Flux.fromIterable(candidates).filter(rule -> !these.contains(rule));
    }

    private Mono<Void> record(String action, RoleRule rule) {
        var details =
                Map.of("kind", NameRules.of(rule.kind()), "value", rule.value(), "role", NameRules.fold(rule.role()));
        return Mono.justOrEmpty(rule.team())
                .flatMap(teams::named)
                .singleOptional()
                .flatMap(team -> record(team.orElse(null), action, details));
    }

    private Mono<Void> record(@Nullable Team team, String action, Map<String, String> details) {
        return audit.recordInTransaction(
                AuditEvent.of(origin, TeamActors.of(team, null, ACTOR), action, AuditEvent.OK, List.of(), details));
    }
}
