package dev.memgate.identity.scim;

import com.unboundid.scim2.common.exceptions.ScimException;
import dev.memgate.http.FormFields;
import dev.memgate.http.PublicUrl;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.team.NameRules;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.node.ObjectNode;

/** The routes of users and groups (RFC 7644), which are the same for both. */
@RestController
@RequiredArgsConstructor
class ScimRoutes {
    private static final String ALL = ScimType.ROOT + "/{type:Users|Groups}";
    private static final String ONE = ALL + "/{id}";

    /** Okta sends all of a group's members at once. */
    private static final int MAX_BODY_BYTES = 4 << 20;

    private interface Revision {
        ObjectNode of(ObjectNode sent, ScimResource before) throws ScimException;
    }

    private final ScimGate gate;
    private final ScimResources resources;
    private final ScimChanges changes;
    private final PublicUrl publicUrl;

    @GetMapping(ALL)
    Mono<Void> list(ServerWebExchange exchange) {
        return gate.serve(exchange, 200, () -> {
            ScimQuery query = query(exchange);
            var total = new AtomicLong();
            return resources
                    .candidates(type(exchange), query)
                    .publishOn(Schedulers.boundedElastic())
                    .filter(resource -> query.matches(() -> json(resource)) && query.isOnPage(total.getAndIncrement()))
                    .map(resource -> query.shown(json(resource)))
                    .collectList()
                    .map(page -> ScimGate.list(page, total.get(), query.startIndex()));
        });
    }

    @GetMapping(ONE)
    Mono<Void> get(ServerWebExchange exchange) {
        return gate.serve(
                exchange,
                200,
                () -> shown(id(exchange).flatMap(id -> resources.find(type(exchange), id)))
                        .map(query(exchange)::shown));
    }

    @PostMapping(ALL)
    Mono<Void> create(ServerWebExchange exchange) {
        ScimType type = type(exchange);
        return gate.serve(
                exchange,
                201,
                () -> shown(body(exchange)
                        .flatMap(sent ->
                                changes.create(RequestOrigin.of(exchange), type, ScimDraft.read(type, sent, true)))
                        .doOnNext(made -> exchange.getResponse()
                                .getHeaders()
                                .set(HttpHeaders.LOCATION, made.location(publicUrl.origin())))));
    }

    @PutMapping(ONE)
    Mono<Void> replace(ServerWebExchange exchange) {
        return revise(exchange, (sent, before) -> sent);
    }

    @PatchMapping(ONE)
    Mono<Void> patch(ServerWebExchange exchange) {
        return revise(exchange, (sent, before) -> ScimPatch.apply(before.type(), sent, json(before)));
    }

    @DeleteMapping(ONE)
    Mono<Void> delete(ServerWebExchange exchange) {
        return gate.serve(
                exchange,
                204,
                () -> id(exchange)
                        .flatMap(id -> changes.delete(RequestOrigin.of(exchange), type(exchange), id))
                        .map(deleted -> Json.object()));
    }

    private Mono<Void> revise(ServerWebExchange exchange, Revision revision) {
        ScimType type = type(exchange);
        return gate.serve(
                exchange,
                200,
                () -> shown(id(exchange)
                        .flatMap(id -> body(exchange)
                                .flatMap(sent -> changes.update(
                                        RequestOrigin.of(exchange),
                                        type,
                                        id,
                                        before -> Mono.fromCallable(() -> ScimDraft.read(
                                                        type, revision.of(sent, before), before.active()))
                                                .subscribeOn(Schedulers.boundedElastic()))))));
    }

    private Mono<ObjectNode> shown(Mono<ScimResource> resource) {
        return resource.publishOn(Schedulers.boundedElastic()).map(this::json);
    }

    private ObjectNode json(ScimResource resource) {
        return resource.toJson(publicUrl.origin());
    }

    /** Read first within the gateway's own limits on JSON. */
    private static Mono<ObjectNode> body(ServerWebExchange exchange) {
        return RequestBodies.read(exchange.getRequest(), MAX_BODY_BYTES)
                .publishOn(Schedulers.boundedElastic())
                .map(bytes -> {
                    JsonFields fields = Json.body(bytes);
                    ObjectNode sent = Json.object();
                    fields.keys().forEach(key -> sent.set(key, fields.raw(key)));
                    return ScimResource.tree(sent.toString());
                });
    }

    private static ScimQuery query(ServerWebExchange exchange) throws ScimException {
        return ScimQuery.read(type(exchange), FormFields.query(exchange.getRequest()));
    }

    private static ScimType type(ServerWebExchange exchange) {
        return variable(exchange, "type").equals("Users") ? ScimType.USER : ScimType.GROUP;
    }

    private static Mono<UUID> id(ServerWebExchange exchange) {
        return Mono.justOrEmpty(NameRules.id(variable(exchange, "id")));
    }

    private static String variable(ServerWebExchange exchange, String name) {
        Map<String, String> variables = exchange.getRequiredAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        return variables.getOrDefault(name, "");
    }
}
