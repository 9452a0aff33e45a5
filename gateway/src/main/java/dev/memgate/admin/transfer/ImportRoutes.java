package dev.memgate.admin.transfer;

import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.call.CallResult;
import dev.memgate.capture.Captures;
import dev.memgate.http.HttpReplies;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Visibility;
import dev.memgate.pool.Policies;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.report.PoolSizes;
import dev.memgate.team.NameRules;
import dev.memgate.transfer.ImportLine;
import dev.memgate.transfer.PoolImports;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Brings a file of memories into a pool, says beforehand where its lines would go, and undoes an import. */
@RestController
@RequiredArgsConstructor
class ImportRoutes {

    private static final int LINES_PER_COMMIT = 100;
    private static final int MAX_LABEL_LENGTH = 600;
    private static final String STOPPED = "Import %s stopped, and can be sent again: no line is stored twice. %s";

    /**
     * What an import did, or would do.
     *
     * @param id null for a trial
     * @param pool the label of the pool that the lines go to
     * @param visibility how many of the imported lines the team can read, how many wait for review, and how many are private
     */
    record Imported(
            @Nullable UUID id,
            String pool,
            int imported,
            Map<String, Long> visibility,
            List<ImportLine.Remark> refused,
            List<ImportLine.Remark> warnings) {}

    private final ConsoleCalls calls;
    private final PoolImports imports;
    private final Policies policies;
    private final PoolSizes pools;
    private final Captures captures;
    private final Clock clock;

    @PostMapping(name = "document.import", path = "/api/teams/{team}/import")
    @Allowed(TEAM_MEMBER)
    Mono<Void> importFile(ApiCall call) {
        JsonFields query = call.query().only("tag", "pool", "trial");
        // PostgreSQL keeps microseconds, and a document made by this import must not seem older than it.
        var run = new PoolImports.Run(
                UUID.randomUUID(), clock.instant().truncatedTo(ChronoUnit.MILLIS), query.flag("trial", false));
        return tag(call, query)
                .flatMap(tag -> call.body(ImportFile.MAX_BYTES, bytes -> ImportFile.read(bytes, tag))
                        .flatMap(file -> store(call, run, tag, file)));
    }

    @DeleteMapping(name = "import.undo", path = "/api/teams/{team}/imports/{id}")
    @Allowed(TEAM_MEMBER)
    Mono<Void> undo(ApiCall call) {
        UUID id = call.id("import");
        return Mono.defer(() -> calls.step(call, asMember -> imports.undo(asMember, id)))
                .map(CallResult::value)
                .repeat()
                .takeUntil(deleted -> deleted == 0)
                .reduce(0L, Long::sum)
                .flatMap(deleted -> call.reply(Map.of("deleted", deleted)))
                // The call path has recorded the refusal.
                .onErrorResume(Problem.class, problem -> HttpReplies.problem(call.exchange(), problem));
    }

    private Mono<String> tag(ApiCall call, JsonFields query) {
        if (!query.has("pool")) {
            return Mono.just(query.text("tag", TagKind.MAX_TAG_LENGTH).strip());
        }
        if (query.has("tag")) {
            throw Problem.invalid("pool", "cannot be given together with tag");
        }
        return policies.stored(call.team().id())
                .map(TeamPolicy::policy)
                .flatMap(policy -> pools.label(
                                call.team(),
                                policy,
                                query.text("pool", MAX_LABEL_LENGTH).strip())
                        .switchIfEmpty(Mono.error(ApiCall.notFound("pool")))
                        .map(label -> SharedPool.leadingTag(policy, label)));
    }

    private Mono<Void> store(ApiCall call, PoolImports.Run run, String tag, ImportFile file) {
        Mono<String> finished = Mono.defer(() -> calls.step(
                        call,
                        asMember -> (run.trial() ? Mono.<Void>empty() : imports.finish(asMember, run, file.lines()))
                                .then(captures.outlook(asMember, tag))))
                .map(outlook -> outlook.value().resolution().pool().label());
        return Flux.fromIterable(file.lines())
                .buffer(LINES_PER_COMMIT)
                .concatMap(lines -> calls.step(call, asMember -> imports.add(asMember, run, lines)))
                .map(CallResult::value)
                .collectList()
                .zipWhen(outcomes -> finished, (outcomes, pool) -> reply(run, pool, file, outcomes))
                .flatMap(call::reply)
                // The call path has recorded the refusal.
                .onErrorResume(
                        Problem.class,
                        problem -> HttpReplies.problem(
                                call.exchange(),
                                run.trial()
                                        ? problem
                                        : Problem.of(problem.error(), STOPPED.formatted(run.id(), problem.message()))));
    }

    private static Imported reply(
            PoolImports.Run run, String pool, ImportFile file, List<PoolImports.Outcome> outcomes) {
        List<Visibility> taken =
                outcomes.stream().flatMap(outcome -> outcome.taken().stream()).toList();
        Map<String, Long> visibility = Stream.of(Visibility.values())
                .collect(Collectors.toMap(
                        NameRules::of,
                        kind -> taken.stream().filter(kind::equals).count()));
        Stream<ImportLine.Remark> refused = Stream.concat(
                file.refusals().stream(), outcomes.stream().flatMap(outcome -> outcome.refused().stream()));
        return new Imported(
                run.trial() ? null : run.id(),
                pool,
                taken.size(),
                visibility,
                inOrder(refused),
                inOrder(outcomes.stream().flatMap(outcome -> outcome.warnings().stream())));
    }

    private static List<ImportLine.Remark> inOrder(Stream<ImportLine.Remark> remarks) {
        return remarks.sorted(Comparator.comparingInt(ImportLine.Remark::line)).toList();
    }
}
