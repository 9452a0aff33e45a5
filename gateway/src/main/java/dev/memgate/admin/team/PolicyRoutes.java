package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.ANY_OWNER;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policies;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PolicyHistory;
import dev.memgate.pool.StoreNames;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.report.CallTally;
import dev.memgate.report.TagReports;
import dev.memgate.report.TeamDirectory;
import dev.memgate.retention.ExpiredDocuments;
import dev.memgate.store.UpstreamNames;
import dev.memgate.team.Member;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What helps to write a policy: its history, what a change would do, and the tags that it leaves unpinned. */
@RestController
@RequiredArgsConstructor
class PolicyRoutes {

    private record StoreChoices(Set<String> stores, Set<String> upstreams) {}

    private final TeamDirectory directory;
    private final Policies policies;
    private final PolicyHistory history;
    private final TagReports tagReports;
    private final ExpiredDocuments expired;
    private final CallTally tally;
    private final Roles roles;
    private final StoreNames stores;
    private final UpstreamNames upstreams;

    @GetMapping(name = "store.list", path = "/api/stores")
    @Allowed({ADMIN, AUDITOR, ANY_OWNER})
    Mono<Void> stores(ApiCall call) {
        return call.reply(new StoreChoices(new TreeSet<>(stores.names()), new TreeSet<>(upstreams.values())));
    }

    @GetMapping(name = "policy.history", path = "/api/teams/{team}/policy/history")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> history(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        return paging.page("versions", history.of(call.team().id(), paging.range()))
                .flatMap(call::reply);
    }

    @PostMapping(name = "policy.preview", path = "/api/teams/{team}/policy/preview")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> preview(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        return call.body()
                .map(body -> PolicyFormat.read(body.only("policy").object("policy"), stores.names()))
                .flatMap(after -> inForce(call)
                        .flatMap(before ->
                                paging.page("moves", paging.within(tagReports.moves(call.team(), before, after))))
                        .zipWhen(
                                page -> expired.count(call.team().id(), after),
                                (page, counts) -> page.putPOJO("expiring", counts))
                        .flatMap(page -> call.reply(page.set("policy", PolicyFormat.write(after)))));
    }

    @GetMapping(name = "tag.unpinned", path = "/api/teams/{team}/unpinned-tags")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> unpinned(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query(), "q");
        String text = PageRequest.text(call.query());
        Flux<TagReports.UnpinnedTag> found = inForce(call)
                .flatMapMany(policy -> tagReports.unpinned(call.team(), policy))
                .filter(unpinned -> NameRules.fold(unpinned.tag()).contains(text));
        return paging.page("tags", paging.within(found)).flatMap(call::reply);
    }

    @GetMapping(name = "tag.resolve", path = "/api/teams/{team}/resolution")
    @Allowed({ADMIN, AUDITOR, TEAM_MEMBER})
    Mono<Void> resolve(ApiCall call) {
        JsonFields query = call.query().only("memberId", "tag");
        String tag = requireNonNullElse(query.optionalText("tag", TagKind.MAX_TAG_LENGTH), TagKind.DEFAULT_TAG)
                .strip();
        return roles.find(call.team(), subject(call, query))
                .switchIfEmpty(Mono.error(ApiCall.notFound("member")))
                .flatMap(member -> policies.stored(call.team().id())
                        .flatMap(policy -> tagReports.explain(member, policy.policy(), tag)))
                .flatMap(call::reply);
    }

    @GetMapping(name = "rule.list", path = "/api/teams/{team}/role-rules")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> rules(ApiCall call) {
        return PageRequest.reply(call, "rules", range -> directory.rules(call.team(), range));
    }

    /** The policy, once the latest uses of tags have been written down to hold against it. */
    private Mono<Policy> inForce(ApiCall call) {
        return tally.settle().then(policies.stored(call.team().id())).map(TeamPolicy::policy);
    }

    /** An answer shows a member's links, so most people may ask only about themselves. */
    private static UUID subject(ApiCall call, JsonFields query) {
        Member person = call.requester().person();
        if (person != null && query.optionalText("memberId", 100) == null) {
            return person.id();
        }
        UUID id = NameRules.id(query, "memberId");
        if (!call.is(AUDITOR)
                && !call.manages(call.team().id())
                && !(person != null && person.id().equals(id))) {
            throw Problem.of(CallError.FORBIDDEN, "Only an owner may try a tag as somebody else.");
        }
        return id;
    }
}
