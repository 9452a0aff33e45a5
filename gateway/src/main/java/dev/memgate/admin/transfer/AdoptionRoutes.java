package dev.memgate.admin.transfer;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.guard.names.SecretsInNames;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Adoption;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.TagKind;
import dev.memgate.report.TeamDirectory;
import dev.memgate.report.TeamDirectory.AdoptedNamespace;
import dev.memgate.store.UpstreamNames;
import dev.memgate.team.NameRules;
import dev.memgate.transfer.Adoptions;
import dev.memgate.transfer.NamespaceCopies;
import dev.memgate.transfer.NamespaceOwners;
import dev.memgate.transfer.OldNamespace;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Namespaces that an upstream held before the gateway came. No memory text passes here. */
@RestController
@RequiredArgsConstructor
class AdoptionRoutes {

    private static final Pattern CURSOR = Pattern.compile("[0-9]{1,7}");

    private record Namespace(
            String namespace,
            String kind,

            @JsonUnwrapped @JsonIgnoreProperties({"namespace", "adoption"})
            NamespaceOwners.Candidate facts,

            @Nullable AdoptedNamespace adoption) {}

    private record Namespaces(
            List<Namespace> namespaces, @Nullable String next) {}

    private record CopyStep(
            @JsonUnwrapped @JsonIgnoreProperties("next") NamespaceCopies.Step step,
            @Nullable String next) {}

    private final TeamDirectory directory;
    private final NamespaceOwners owners;
    private final Adoptions adoptions;
    private final NamespaceCopies copies;
    private final UpstreamNames upstreams;

    @GetMapping(name = "namespace.list", path = "/api/namespaces")
    @Allowed(ADMIN)
    Mono<Void> namespaces(ApiCall call) {
        JsonFields query = call.query().only("upstream", "q", "cursor");
        String text = requireNonNullElse(query.optionalText("q", OldNamespace.MAX_LENGTH), "")
                .strip();
        int page = cursor(query);
        return owners.candidates(upstreams.chosen(query.optionalText("upstream", 100)), text, page)
                .flatMap(found -> call.reply(new Namespaces(
                        found.items().stream().map(AdoptionRoutes::view).toList(),
                        found.more() ? Integer.toString(page + 1) : null)));
    }

    @GetMapping(name = "adoption.list", path = "/api/teams/{team}/adoptions")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(call, "adoptions", range -> directory.adoptions(call.team(), range));
    }

    @PostMapping(name = "adoption.create", path = "/api/teams/{team}/adoptions")
    @Allowed(ADMIN)
    Mono<Void> adopt(ApiCall call) {
        String by = call.requester().actor(call.team()).member();
        return call.body()
                .map(body -> body.only("namespace", "upstream", "tag", "memberId"))
                .flatMap(body ->
                        adoptions.check(new Adoptions.Request(call.team(), namespace(body), tag(body), member(body))))
                .flatMap(checked -> call.change(
                        adoptions.adopt(checked, by, RequestOrigin.of(call.exchange())), AdoptionRoutes::change))
                .flatMap(adoption -> call.reply(view(adoption)));
    }

    @DeleteMapping(name = "adoption.undo", path = "/api/teams/{team}/adoptions/{id}")
    @Allowed(ADMIN)
    Mono<Void> undo(ApiCall call) {
        Mono<Adoption> undone = adoptions
                .undo(call.team(), call.id("adoption"))
                .switchIfEmpty(Mono.error(ApiCall.notFound("adoption")));
        return call.change(undone, AdoptionRoutes::change).then(call.noContent());
    }

    @PostMapping(name = "namespace.estimate", path = "/api/teams/{team}/copies/estimate")
    @Allowed(ADMIN)
    Mono<Void> estimate(ApiCall call) {
        return call.body()
                .map(body -> namespace(body.only("namespace", "upstream")))
                .delayUntil(namespace -> call.record(AuditedChange.of().with("namespace", namespace.name())))
                .flatMap(namespace -> copies.estimate(call.team(), namespace))
                .flatMap(call::reply);
    }

    @PostMapping(name = "namespace.copy", path = "/api/teams/{team}/copies")
    @Allowed(ADMIN)
    Mono<Void> copy(ApiCall call) {
        return call.body()
                .flatMap(body -> {
                    OldNamespace namespace = namespace(body.only("namespace", "upstream", "tag", "cursor"));
                    Mono<NamespaceCopies.Step> step = copies.step(
                            call.team(), namespace, tag(body), cursor(body), RequestOrigin.of(call.exchange()));
                    return call.record(AuditedChange.of()
                                    .with("namespace", namespace.name())
                                    .with("step", cursor(body)))
                            .then(step);
                })
                .flatMap(step -> call.reply(new CopyStep(step, Objects.toString(step.next(), null))));
    }

    private OldNamespace namespace(JsonFields body) {
        return new OldNamespace(
                upstreams.chosen(body.optionalText("upstream", 100)),
                body.text("namespace", OldNamespace.MAX_LENGTH).strip());
    }

    private String tag(JsonFields body) {
        String tag = body.has("tag")
                ? body.text("tag", TagKind.MAX_TAG_LENGTH).strip()
                : namespace(body).defaultTag();
        if (SecretsInNames.anyIn(tag)) {
            throw Problem.invalid("tag", "looks like a secret");
        }
        return tag;
    }

    private static @Nullable UUID member(JsonFields body) {
        return body.optionalText("memberId", 100) == null ? null : NameRules.id(body, "memberId");
    }

    private static int cursor(JsonFields fields) {
        String cursor =
                requireNonNullElse(fields.optionalText("cursor", 100), "0").strip();
        if (!CURSOR.matcher(cursor).matches()) {
            throw PageRequest.badCursor();
        }
        return Integer.parseInt(cursor);
    }

    private static AuditedChange change(Adoption adoption) {
        PoolSide side = adoption.side();
        return AuditedChange.of(adoption.id())
                .with("namespace", side.namespace())
                .with("upstream", side.store())
                .with("pool", side.pool())
                .with("side", side.isShared() ? "shared" : adoption.memberName() + " (" + side.memberId() + ")");
    }

    private static Namespace view(NamespaceOwners.Candidate candidate) {
        OldNamespace namespace = candidate.namespace();
        Adoption adoption = candidate.adoption();
        String kind = namespace.isPersonal() ? "personal" : namespace.isRepository() ? "repository" : "other";
        return new Namespace(namespace.name(), kind, candidate, adoption == null ? null : view(adoption));
    }

    private static AdoptedNamespace view(Adoption adoption) {
        PoolSide side = adoption.side();
        return new AdoptedNamespace(
                adoption.id(),
                adoption.team(),
                side.namespace(),
                side.store(),
                side.pool(),
                side.memberId(),
                adoption.memberName(),
                adoption.documents(),
                NameRules.of(adoption.state()),
                adoption.createdBy(),
                adoption.createdAt());
    }
}
