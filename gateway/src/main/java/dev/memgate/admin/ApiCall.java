package dev.memgate.admin;

import static java.util.Objects.requireNonNull;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.FormFields;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestOrigin;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.limit.CallBill;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** One {@code /api} request that {@link ApiGate} has let in. A route takes it as its parameter. */
@RequiredArgsConstructor
public final class ApiCall {

    private static final int MAX_BODY_BYTES = 1 << 20;

    private final ServerWebExchange exchange;
    private final ApiRequester requester;
    private final ApiAuthenticator authenticator;
    private final String action;
    private final @Nullable Team team;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    public ServerWebExchange exchange() {
        return exchange;
    }

    public ApiRequester requester() {
        return requester;
    }

    String action() {
        return action;
    }

    public boolean is(RouteAudience access) {
        return access.admits(requester.rights(), team);
    }

    /** Whether the requester is an admin or an owner of that team. */
    public boolean manages(UUID teamId) {
        return is(RouteAudience.ADMIN) || requester.rights().roleIn(teamId) == Role.OWNER;
    }

    /** The team that the path names. */
    public Team team() {
        if (team == null) {
            throw notFound("team");
        }
        return team;
    }

    public String path(String variable) {
        return requireNonNull(pathVariables(exchange).get(variable), variable);
    }

    /** The path's {@code {id}}. One that is malformed is as missing as any other. */
    public UUID id(String noun) {
        UUID id = NameRules.id(path("id"));
        if (id == null) {
            throw notFound(noun);
        }
        return id;
    }

    public JsonFields query() {
        return FormFields.query(exchange.getRequest());
    }

    public Mono<JsonFields> body() {
        return body(MAX_BODY_BYTES, Json::body);
    }

    /** Reads the body, checks the requester again, since they may have held it back, and parses it. */
    public <T> Mono<T> body(int maxBytes, Function<byte[], T> parser) {
        return CallBill.seeThrough(RequestBodies.read(exchange.getRequest(), maxBytes)
                .delayUntil(bytes -> confirm())
                .flatMap(bytes -> RequestBodies.parsing(bytes.length, () -> Mono.just(parser.apply(bytes)))));
    }

    /** Fails if the requester has lost their session or a role since the request was let in. */
    Mono<Void> confirm() {
        return Mono.defer(() -> authenticator.confirm(exchange, requester));
    }

    /** Does the work and records it in one transaction, so that neither happens without the other. */
    public <T> Mono<T> change(Mono<T> work, Function<T, AuditedChange> describe) {
        return work.single()
                .delayUntil(result -> audit.recordInTransaction(event(AuditEvent.OK, describe.apply(result))))
                .as(transactions::transactional);
    }

    /** Records a read that matters, such as an export. Complete it before replying. */
    public Mono<Void> record(AuditedChange what) {
        return audit.record(event(AuditEvent.OK, what));
    }

    Mono<Void> recordRefusal(Problem problem) {
        return audit.record(event(problem.error().code(), AuditedChange.of()));
    }

    private AuditEvent event(String outcome, AuditedChange change) {
        AuditActor actor = requester.actor(change.team() == null ? team : change.team());
        return AuditEvent.of(RequestOrigin.of(exchange), actor, action, outcome, change.ids(), change.details());
    }

    public Mono<Void> reply(Object body) {
        return HttpReplies.json(exchange, 200, body);
    }

    public Mono<Void> noContent() {
        return Mono.defer(
                () -> HttpReplies.bytes(exchange.getResponse(), 204, MediaType.APPLICATION_JSON, new byte[0]));
    }

    public static Problem notFound(String noun) {
        return Problem.of(CallError.NOT_FOUND, "There is no such " + noun + ".");
    }

    static Map<String, String> pathVariables(ServerWebExchange exchange) {
        return exchange.getAttributeOrDefault(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, Map.of());
    }
}
