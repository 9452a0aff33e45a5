package dev.memgate.admin.audit;

import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static dev.memgate.audit.AuditSearchTerm.ACTION;
import static dev.memgate.audit.AuditSearchTerm.OUTCOME;
import static dev.memgate.audit.AuditSearchTerm.TEAM;
import static dev.memgate.audit.AuditSearchTerm.TOKEN;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.audit.AuditQuery;
import dev.memgate.audit.AuditSearch;
import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Caller;
import dev.memgate.input.JsonFields;
import dev.memgate.report.DeliveryReports;
import dev.memgate.team.Member;
import dev.memgate.team.NameRules;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** "Why didn't my agent remember?": a person's own agents' calls, with what became of each write. */
@RestController
@RequiredArgsConstructor
class OwnCallRoutes {

    private static final Map<String, AuditSearchTerm> FILTERS =
            Map.of("team", TEAM, "tokenId", TOKEN, "action", ACTION, "outcome", OUTCOME);
    private static final String REMOVED = "removed.";

    /** A person's events include what they did in the browser. Up to this many pages are read to find an agent's call. */
    private static final int MAX_READS = 10;

    private record OwnCall(
            JsonNode event, Map<String, Integer> removals, Collection<DeliveryReports.Delivery> deliveries) {}

    private record OwnCalls(List<OwnCall> calls, @Nullable String next) {}

    private final AuditSearch search;
    private final DeliveryReports deliveries;

    @GetMapping(name = "call.list", path = "/api/me/calls")
    @Allowed(SIGNED_IN)
    Mono<Void> list(ApiCall call) {
        JsonFields fields = PageRequest.only(call.query(), "team", "tokenId", "action", "outcome");
        int limit = PageRequest.limit(fields, PageRequest.DEFAULT_LIMIT);
        Member person = call.requester().person();
        if (person == null) {
            return call.reply(new OwnCalls(List.of(), null));
        }
        AuditQuery query =
                AuditQuery.ALL.with(AuditSearchTerm.MEMBER, person.id().toString());
        for (Map.Entry<String, AuditSearchTerm> filter : FILTERS.entrySet()) {
            String value = fields.optionalText(filter.getKey(), NameRules.MAX_LABEL_LENGTH);
            query = value == null ? query : query.with(filter.getValue(), value);
        }
        return agentCalls(person, query, fields.optionalText("cursor", 100), limit, MAX_READS)
                .zipWhen(page -> deliveries.byRequest(person.id(), changed(page)), OwnCallRoutes::view)
                .flatMap(call::reply);
    }

    private Mono<AuditSearch.Page> agentCalls(
            Member person, AuditQuery query, @Nullable String cursor, int limit, int reads) {
        return search.page(query, cursor, limit).flatMap(page -> {
            List<ObjectNode> calls = page.events().stream()
                    .filter(event -> isAgentCall(person, event))
                    .toList();
            return calls.isEmpty() && page.next() != null && reads > 1
                    ? agentCalls(person, query, page.next(), limit, reads - 1)
                    : Mono.just(new AuditSearch.Page(calls, page.next()));
        });
    }

    /** The search matches names as well as ids, and somebody may have taken this person's id for a name. */
    private static boolean isAgentCall(Member person, ObjectNode event) {
        return event.path("memberId").asString("").equals(person.id().toString())
                && event.has("tokenId")
                && !event.path("cli").asString("").equals(Caller.CONSOLE);
    }

    private static Set<String> changed(AuditSearch.Page page) {
        return page.events().stream()
                .flatMap(event -> event.path("changed").valueStream())
                .map(JsonNode::asString)
                .collect(Collectors.toSet());
    }

    private static OwnCalls view(AuditSearch.Page page, Map<String, Collection<DeliveryReports.Delivery>> byRequest) {
        return new OwnCalls(
                page.events().stream().map(event -> ownCall(event, byRequest)).toList(), page.next());
    }

    private static OwnCall ownCall(ObjectNode event, Map<String, Collection<DeliveryReports.Delivery>> byRequest) {
        var removals = new LinkedHashMap<String, Integer>();
        event.path("details").forEachEntry((key, count) -> {
            if (key.startsWith(REMOVED)) {
                removals.put(key.substring(REMOVED.length()), count.asInt(0));
            }
        });
        return new OwnCall(
                event, removals, byRequest.getOrDefault(event.path("requestId").asString(""), List.of()));
    }
}
