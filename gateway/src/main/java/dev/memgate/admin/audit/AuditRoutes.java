package dev.memgate.admin.audit;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.StreamedReplies;
import dev.memgate.admin.TimeFields;
import dev.memgate.audit.AuditQuery;
import dev.memgate.audit.AuditSearch;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.audit.ChainCheck;
import dev.memgate.audit.ChainExport;
import dev.memgate.audit.EventCsv;
import dev.memgate.identity.Tokens;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.report.ShortIds;
import dev.memgate.team.NameRules;
import dev.memgate.team.Teams;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Searching, exporting and verifying the audit log. */
@RestController
@RequiredArgsConstructor
class AuditRoutes {

    private static final Map<String, AuditSearchTerm> FILTERS = new TreeMap<>(Map.ofEntries(
            Map.entry("team", AuditSearchTerm.TEAM),
            Map.entry("member", AuditSearchTerm.MEMBER),
            Map.entry("machine", AuditSearchTerm.MACHINE),
            Map.entry("cli", AuditSearchTerm.CLI),
            Map.entry("source", AuditSearchTerm.SOURCE),
            Map.entry("pool", AuditSearchTerm.POOL),
            Map.entry("document", AuditSearchTerm.DOCUMENT),
            Map.entry("action", AuditSearchTerm.ACTION),
            Map.entry("outcome", AuditSearchTerm.OUTCOME),
            Map.entry("requestId", AuditSearchTerm.REQUEST)));

    private static final int MAX_FILTER_LENGTH = 1000;

    private final AuditSearch search;
    private final ChainExport export;
    private final ChainCheck check;
    private final Teams teams;
    private final Tokens tokens;
    private final ShortIds shortIds;

    /** What a requester may see of what they asked for: "all", "team" or "own". */
    private record Scoped(String scope, AuditQuery query) {}

    private record ScopedPage(String scope, @JsonUnwrapped AuditSearch.Page page) {}

    @GetMapping(name = "audit.search", path = "/api/audit/events")
    @Allowed(SIGNED_IN)
    Mono<Void> events(ApiCall call) {
        JsonFields filters = filtersAnd(call, "cursor", "limit");
        String cursor = filters.optionalText("cursor", 100);
        int limit = filters.integer("limit", 1, 500, 50);
        return scoped(call, filters)
                .flatMap(scoped -> search.page(scoped.query(), cursor, limit)
                        .flatMap(page -> call.reply(new ScopedPage(scoped.scope(), page))));
    }

    @GetMapping(name = "audit.export", path = "/api/audit/events.csv")
    @Allowed(SIGNED_IN)
    Mono<Void> csv(ApiCall call) {
        return scoped(call, filtersAnd(call))
                .delayUntil(scoped ->
                        call.record(AuditedChange.of().with("format", "csv").with("scope", scoped.scope())))
                .flatMap(scoped -> StreamedReplies.file(
                        call, "text/csv; charset=utf-8", "memgate-audit.csv", EventCsv.of(search.all(scoped.query()))));
    }

    @GetMapping(name = "audit.export", path = "/api/audit/export")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> export(ApiCall call) {
        // Recorded after the range is fixed, so the event shows in the next export and a bad cursor is only a refusal.
        return export.open(call.query().only("cursor").optionalText("cursor", 100))
                .delayUntil(text -> call.record(AuditedChange.of().with("format", "jsonl")))
                .flatMap(text -> StreamedReplies.file(call, StreamedReplies.JSON_LINES, "memgate-audit.jsonl", text));
    }

    /** Verifies the chain without downloading it. */
    @PostMapping(name = "audit.verify", path = "/api/audit/verification")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> verify(ApiCall call) {
        Flux<String> lines = Flux.defer(check::run).map(progress -> Json.MAPPER.writeValueAsString(progress) + "\n");
        return call.record(AuditedChange.of())
                .then(Mono.defer(() -> StreamedReplies.stream(call, StreamedReplies.JSON_LINES, lines)));
    }

    private static JsonFields filtersAnd(ApiCall call, String... others) {
        var known = new ArrayList<>(FILTERS.keySet());
        Collections.addAll(known, "tokenId", "sourceMismatch", "since", "until");
        Collections.addAll(known, others);
        return call.query().only(known.toArray(String[]::new));
    }

    private Mono<Scoped> scoped(ApiCall call, JsonFields filters) {
        return ofToken(filters)
                .flatMap(start -> narrowed(start, filters))
                .flatMap(query -> scoped(call, filters, query));
    }

    /** An id that is no token's finds only calls, since a browser session stands in for a token in those from the UI. */
    private Mono<AuditQuery> ofToken(JsonFields filters) {
        String given = filters.optionalText("tokenId", MAX_FILTER_LENGTH);
        return given == null
                ? Mono.just(AuditQuery.ALL)
                : shortIds.tokens(given.strip())
                        .next()
                        .defaultIfEmpty(given.strip())
                        .mapNotNull(NameRules::id)
                        .flatMap(tokens::find)
                        .map(token -> AuditQuery.ofToken(token.id()))
                        .defaultIfEmpty(AuditQuery.ALL.with(AuditSearchTerm.TOKEN, given));
    }

    private Mono<Scoped> scoped(ApiCall call, JsonFields filters, AuditQuery query) {
        if (call.is(ADMIN) || call.is(AUDITOR)) {
            return Mono.just(new Scoped("all", query));
        }
        UUID self = requireNonNull(call.requester().person()).id();
        return Mono.justOrEmpty(filters.optionalText("team", MAX_FILTER_LENGTH))
                .flatMap(teams::named)
                .filter(team -> call.manages(team.id()))
                .map(team -> new Scoped(
                        "team", query.with(AuditSearchTerm.TEAM, team.id().toString())))
                .defaultIfEmpty(new Scoped("own", query.with(AuditSearchTerm.MEMBER, self.toString())));
    }

    private Mono<AuditQuery> narrowed(AuditQuery start, JsonFields filters) {
        Instant since = TimeFields.read(filters, "since");
        Instant until = TimeFields.read(filters, "until");
        TimeFields.requireOrder(since, until);
        AuditQuery first = (filters.flag("sourceMismatch", false)
                        ? start.with(AuditSearchTerm.SOURCE_MISMATCH, "true")
                        : start)
                .between(since, until);
        return Flux.fromIterable(FILTERS.entrySet())
                .concatMap(filter -> Mono.justOrEmpty(filters.optionalText(filter.getKey(), MAX_FILTER_LENGTH))
                        .flatMap(typed -> meanings(filter.getValue(), typed))
                        .map(values -> Map.entry(filter.getValue(), values)))
                .reduce(first, (query, filter) -> query.withAny(filter.getKey(), filter.getValue()));
    }

    private Mono<List<String>> meanings(AuditSearchTerm term, String typed) {
        Flux<String> ids = switch (term) {
            case MEMBER -> shortIds.members(typed.strip());
            case DOCUMENT -> shortIds.documents(typed.strip());
            default -> Flux.empty();
        };
        return ids.startWith(term.meanings(typed)).collectList();
    }
}
